"""The language in which papers settle problems, and in which they only seem to."""

from __future__ import annotations

import re

from unsolved.agents import cues

SETTLE = (
    r"(?:prove[sdn]?|proving|disprove[sdn]?|disproving|refut(?:e[sd]?|ing)|settl(?:e[sd]?|ing)|(?:re)?solv(?:e[sd]?|ing)"
    r"|confirm(?:s|ed|ing)?|answer(?:s|ed|ing)?|establish(?:es|ed)?|verif(?:y|ies|ied))"
)
SETTLED = r"(?:proved|proven|disproved|refuted|settled|(?:re)?solved|confirmed|answered|established|verified|shown to be (?:false|true))"
GIVES = r"(?:(?:give|provide|present|construct|find|yield|obtain|complete)\w*|gave|found|is|are) (?:an? |the )?(?:\w+ ){0,2}?"
IT = r"(?:this|that|the|the above|the latter|his|her|their|these|both)(?: [\w’'-]+){0,2}? (?:conjecture|question|problem)s?"
HEDGED = cues.pattern(
    r"if|would|could|might|may|assum\w+|suppose|for which|^\w+ing|hope|try|trying|attempts?|order to|suffices?|enough to"
    r"|believe|thought|think|neither|(?<!managed )(?<!able )to (prove|disprove|answer|settle|solve|resolve|refute|confirm|verify|establish)"
    r"|implies|imply|equivalent|cannot|unable|not (yet )?(been )?(\w+ )?(able|proved?|proven|solved?|settled?|know\w*|answer\w*|resolved?)"
    r"|no counter-?examples?|towards?|approach|way|difficult|hard|easier|^to|need|want|one can|whether|unless|(a|any) (positive|negative|affirmative)? ?(answer|solution|proof|counterexample)"
    r" to .{0,40} (gives|yields|must|will)"
)
PARTLY = cues.pattern(
    r"partial(ly)?|partly|special cases?|(in )?(the|some|many|several|certain) (\w+ )?cases?|weak(er|ened)?|for (all )?(sufficiently )?(large|small)"
    r"|asymptotic(ally)?|up to|under|consistent(ly)?|(still|remains?) open|variant|analog(ue)?|version|except|progress"
    r"|(^\W*(yes|no),?|\d|conjecture|question|problem|true|false|holds) (for|when|if|in|on|provided)(?! (all|every|any|arbitrary|general|full|the (affirm|neg|pos)\w+|this|Section|\[|\d{4}))"
    r"|in the (\w+ )?(regime|range|setting)|(for|when) \w ?[<=>]|(for|when|with) (¤|\w+ (\w+ ){0,2}(graphs?|groups?|algebras?|varieties|spaces?|fields?|rings?|curves?|manifolds?))|in dimensions?"
    r"|over (\w+ )?fields|(part|case|item) \(?[a-z]{1,3}\)|open otherwise"
)
VERDICT = cues.pattern(
    r"^\W*([\w’' ]{3,25}: )?(yes|no)(?=[,.:;!]| \()|^\W*(now )?(solved|settled|answered|disproved|refuted|proved|false)\b",
    r"now a theorem|turn(s|ed) out to be false",
    r"(purpose|aim|goal) of this \w+ is to (give a proof|prove (it|this)|settle (it|this))(?=\W*$| conjecture)",
    r"the answer (to (this|the) (question|problem) )?(is|was|turns out to be) [“\"]?(yes|no|negative|positive|affirmative)",
    rf"(this|it|(?<=, )which|{IT}) (has|have|was|were|is) (\w+ ){{0,3}}({SETTLED}|false|a theorem)",
    rf"(?<!can ){SETTLE} {IT}|{GIVES}counter-?examples?(?=\W*$| in \[| \[|,| to (this|it|{IT}))|counter-?examples? (to (this|it|{IT}) )?((was|were|has been|is) (\w+ )?(found|given|constructed))",
    r"(we|I) ~ (prove|answer|show|confirm) (this|it|that this is (indeed )?(true|the case|false))(?=[.,]| in| here| affirm| neg| pos)",
)
UPDATE_VERDICT = cues.pattern(
    rf"{SETTLED}|managed to (prove|show|solve)|counter-?examples?|false|(negative|positive|affirmative) (answer|solution)"
)
RETRACTED = cues.pattern(r"claimed|gap|withdrawn|retracted|flawed|incorrect proof|erroneous")
RESTRICTED = re.compile(
    r" (for|when|if|under|up to|in (dimension|part|the \w* ?case|some|special))\b(?! all| every)"
)
PROGRESS = cues.pattern(r"show(s|ed|n)|prove[sd]|construct(s|ed)|found|g[ai]ves?|obtained")
STILL_OPEN = cues.pattern(
    r"(still|remains?|is|are) (\w+ )?(open|unsolved|unknown)(?=[.,;)]| for| in| if| when)"
)
STATUS_LINE = re.compile(
    r"\W*(?:status\W+)?(?:(?:this|the) (?:problem|question|conjecture) |it )?(?:(?:is|was|has been|remains) )?(?:now |completely |fully )?"
    r"(?:(?P<open>(?:still |wide )?(?:open|unsolved|not solved|no progress))|(?P<partly>partial|partly|mostly)"
    r"|(?P<yes>yes|no)(?=[,.:;!]| \()|(?:re)?solved|settled|answered|closed|disproved|refuted)",
    re.I,
)
UPDATE = re.compile(
    r"\W*(update|resolution|added in proof|note added|edit|status|solution|answer|solved)\b", re.I
)
SOLVED_TITLE = re.compile(
    r"(?<!un)(?<!not )(?<!partially )\b(solved|settled|answered|resolved|(dis)?proved|refuted|be false|closed problems)\b",
    re.I,
)
LEGEND = re.compile(r"\b(asterisk|star(red)?)s?\b|[*∗]\W* (indicates|marks|means|denotes)", re.I)
OWN_WORK = cues.pattern(
    rf"(we|I|this (paper|note|article|work)) ~ ({SETTLE}|(give|provide|present|find|construct) an? (\w+ ){{0,2}}(proof|counter-?example|answer|solution))",
    r"^(an? |the )?(\w+ )?(proof|disproof|resolution|solution|counter-?examples?) (of|to)|(thereby|thus|this|which|,) (\w+ )?"
    + SETTLE,
)
