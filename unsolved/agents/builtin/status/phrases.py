"""The language in which papers settle problems, and in which they only seem to."""

from __future__ import annotations

import re

from unsolved.text.words import phrases

SETTLE = (
    r"(?:prove[sdn]?|proving|disprove[sdn]?|disproving|refut(?:e[sd]?|ing)|settl(?:e[sd]?|ing)|(?:re)?solv(?:e[sd]?|ing)"
    r"|confirm(?:s|ed|ing)?|answer(?:s|ed|ing)?|establish(?:es|ed)?|verif(?:y|ies|ied))"
)
SETTLED = (
    r"(?:proved|proven|disproved|refuted|settled|(?:re)?solved|confirmed|answered"
    r"|established|verified|shown to be (?:false|true))"
)
# "gives a short "
GIVES = (
    r"(?:(?:give|provide|present|construct|find|yield|obtain|complete)\w*|gave|found|is"
    r"|are) (?:an? |the )?(?:\w+ ){0,2}?"
)
# "this long-standing conjecture"
IT = (
    r"(?:this|that|the|the above|the latter|his|her|their|these|both)(?: [\w’'-]+){0,2}? "
    r"(?:conjecture|question|problem)s?"
)
# "has not yet been proved"
HEDGED = phrases(
    r"if|would|could|might|may|assum\w+|suppose|for which|^\w+ing|hope|try|trying|attempts?"
    r"|order to|suffices?|enough to"
    r"|believe|thought|think|neither|(?<!managed )(?<!able )to (prove|disprove|answer|settle"
    r"|solve|resolve|refute|confirm|verify|establish)"
    r"|implies|imply|equivalent|cannot|unable|not (yet )?(been )?(\w+ )?(able|proved?|proven"
    r"|solved?|settled?|know\w*|answer\w*|resolved?)"
    r"|no counter-?examples?|towards?|approach|way|difficult|hard|easier|^to|need|want|one can"
    r"|whether|unless|(a|any) (positive|negative|affirmative)? ?(answer|solution|proof"
    r"|counterexample)"
    r" to .{0,40} (gives|yields|must|will)"
)
NEGATED = phrases(r"not|never|no one|nobody|neither|nor|yet|\w+n't|expect\w*|likely|seems?")
# "has never been proved", "We expect that it is true"
UNSETTLED = phrases(
    rf"(not|never|\w+n't|yet to|no one|nobody) ((been|be|yet|ever|has|fully) )*"
    rf"({SETTLED}|{SETTLE})",
    r"^\W*(\w+,? )?(we|I) (\w+ )?(expect|believe|suspect|hope)",
)
# "holds for planar graphs"
PARTLY = phrases(
    r"partial(ly)?(?! (order|diff|deriv|sum|func|hyperb))|partly|special cases?|all but|almost all"
    r"|(in )?(the|some|many|several|certain|number of|different|various|¤) (\w+ )?cases?"
    r"|^For (?!ex|inst|all|the sake)\w+"
    r"|weak(er|ened)?|for (all )?(sufficiently )?(large|small)"
    r"|asymptotic(ally)?|up to|under|consistent(ly)?|(still|remains?) open|variant|analog(ue)?"
    r"|version|except|progress"
    r"|(^\W*(yes|no),?|\d|conjecture|question|problem|true|false|holds) (for|when|if|in|on"
    r"|provided)(?! (all|every|any|arbitrary|general|full|the (affirm|neg|pos)\w+|this|Section"
    r"|\[|\d{4}))"
    r"|in the (\w+ )?(regime|range|setting)|(for|when) \w ?[<=>]|(for|when|with) (¤"
    r"|\w+ (\w+ ){0,2}(graphs?|groups?|algebras?|varieties|spaces?|fields?|rings?|curves?"
    r"|manifolds?))|in dimensions?"
    r"|over (\w+ )?fields|(part|case|item) \(?[a-z]{1,3}\)|open otherwise"
)
# "This conjecture was recently disproved"
VERDICT = phrases(
    r"^\W*([\w’' ]{3,25}: )?(yes|no)(?=[,.:;!]| \()|^\W*(now )?(solved|settled|answered"
    r"|disproved|refuted|proved|false)\b",
    r"now a theorem|turn(s|ed) out to be false",
    r"(purpose|aim|goal) of this \w+ is to (give a proof|prove (it|this)|settle (it|this))"
    r"(?=\W*$| conjecture)",
    r"the answer (to (this|the) (question|problem) )?(is|was|turns out to be) [“\"]?(yes|no"
    r"|negative|positive|affirmative)",
    rf"(this|it|(?<=, )which|{IT}) (has|have|was|were|is) (\w+ ){{0,3}}({SETTLED}|false|a theorem)",
    rf"(?<!can ){SETTLE} {IT}|{GIVES}counter-?examples?(?=\W*$| in \[| \[|,| to (this|it"
    rf"|{IT}))|counter-?examples? (to (this|it|{IT}) )?((was|were|has been|is) (\w+ )?(found"
    r"|given|constructed))",
    r"(we|I) ~ (prove|answer|show|confirm) (this|it|that this is (indeed )?(true|the case"
    r"|false))(?=[.,]| in| here| affirm| neg| pos)",
)
# "a negative answer"
UPDATE_VERDICT = phrases(
    rf"{SETTLED}|managed to (prove|show|solve)|counter-?examples?|false|(negative|positive"
    r"|affirmative) (answer|solution)"
)
RETRACTED = phrases(r"claimed|gap|withdrawn|retracted|flawed|incorrect proof|erroneous")
# "true in the planar case"
RESTRICTED = re.compile(
    r" (for|when|if|under|up to|in (dimension|part|the \w* ?case|some|special))\b(?! all| every)"
)
PROGRESS = phrases(r"show(s|ed|n)|prove[sd]|construct(s|ed)|found|g[ai]ves?|obtained")
# "remains wide open."
STILL_OPEN = phrases(
    r"(still|remains?|is|are) (\w+ )?(open|unsolved|unknown)(?=[.,;)]| for| in| if| when)"
)
# "Status: still open"
STATUS_LINE = re.compile(
    r"\W*(?:status\W+)?(?:(?:this|the) (?:problem|question|conjecture) |it )?(?:(?:is|was"
    r"|has been|remains) )?(?:now |completely |fully )?"
    r"(?:(?P<open>(?:still |wide )?(?:open|unsolved|not solved|no progress))"
    r"|(?P<partly>partial|partly|mostly)"
    r"|(?P<yes>yes|no)(?=[,.:;!]| \()|(?:re)?solved|settled|answered|closed|disproved|refuted)",
    re.I,
)
UPDATE = re.compile(
    r"\W*(update|resolution|added in proof|note added|edit|status|solution|answer|solved)\b", re.I
)
# "Recently solved problems"
SOLVED_TITLE = re.compile(
    r"(?<!un)(?<!not )(?<!partially )\b(solved|settled|answered|resolved|(dis)?proved|refuted"
    r"|be false|closed problems)\b",
    re.I,
)
# "* marks a solved problem"
LEGEND = re.compile(r"\b(asterisk|star(red)?)s?\b|[*∗]\W* (indicates|marks|means|denotes)", re.I)
# "We give a short proof"
OWN_WORK = phrases(
    rf"(we|I|this (paper|note|article|work)) ~ ({SETTLE}|(give|provide|present|find|construct)"
    rf" an? (\w+ ){{0,2}}(proof|counter-?example|answer|solution))",
    r"^(an? |the )?(\w+ )?(proof|disproof|resolution|solution|counter-?examples?) (of|to)"
    r"|(thereby|thus|this|which|,) (\w+ )?" + SETTLE,
)
# "We have proved Miller's conjecture that"
STATED_AS_SETTLED = phrases(
    rf"^\W*([\w ]{{3,25}}, )?(we|I) (have |now |also )*{SETTLE} ((?!and |but |we )[^\s,]+ ){{1,5}}?"
    r"(conjecture|question|problem)( [^\s,]+){0,8}?,? (that|whether)"
)
