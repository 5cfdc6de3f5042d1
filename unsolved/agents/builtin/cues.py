"""The language in which mathematicians pose problems."""

from __future__ import annotations

import re
from functools import lru_cache

from unsolved.text.words import phrases

PROBLEM_KEYWORDS = {
    "conjecture", "question", "problem", "challenge", "speculation", "query", "conj", "prob",
    "problème", "probleme", "vermutung", "frage", "conjetura", "congettura", "problema", "pregunta",
    "conjectures", "questions", "problems", "subproblem", "subquestion",
}  # fmt: skip
CONJECTURE_KEYWORDS = {"conjecture", "conjectures", "conj", "speculation", "vermutung", "conjetura",
                       "congettura"}  # fmt: skip

RESULT_KEYWORDS = {"theorem", "proposition", "corollary", "lemma"}

TEACHING_TITLE = phrases(r"lectures?|course|tutorial|class notes")
OPEN_TITLE = phrases(r"open|unsolved|unresolved|research|conjectures|session|workshop")
# "(a) Show that"
DRILL = re.compile(
    r"(^|[.,)] )(show|prove|verify|check|compute|calculate|evaluate|deduce|explain why)\b"
    r"(?! or)|justify your|\(\d+ (points|marks)\)|\bhint:",
    re.I,
)
# "Concluding remarks"
OUTLOOK_TITLE = phrases(
    r"conclu\w+|(future|further) \w+|discussion|outlook|perspectives?|(final|closing) \w+|open \w+"
    r"|ouvertures?|prolongements?"
)
# "Problem sheet 3"
EXERCISE_TITLE = phrases(
    r"exerci[sc]es|homework|(?<!open )problem (set|sheet) \d+|(practice|worked|review)"
    r" problems|exam|faq|frequently asked"
    r"|^(exercise|solutions)\W*$"
)

_WH = r"(?:whether|if|how|what|which|when|for which|under w\w+|to what)"
_FIND_OUT = (
    r"(?:know|see|determine|decide|find|understand|prove|show|establish|characteri[sz]e|classify"
    r"|extend|generali[sz]e|obtain|improve|construct|compute|give|have|close|remove|settle|get"
    r"|estimate|identify|describe|figure out|check|clarify)"
)
_SPEAKER = r"(?:we|I|the authors?)"

# The labelled papers have too little French to learn it from.
IN_FRENCH = phrases(
    r"serait (très )?intéressant|(question|problème) (reste |est )?ouverte?|ne savons pas si"
    r"|nous conjecturons|on (ne sait pas|ignore) si|peut (\w+ )?(chercher à|se demander)",
)
# A sentence with one of these says that something is not known: "We do not know whether".
OPEN = phrases(
    rf"open (problem|question|conjecture)s? ~ ({_WH}|to \w+|is|are|remains?|concerns?|asks?)",
    r"(is|remains?|as|be|are|remain) ~ (open|unsolved|unresolved|outstanding) (\w+ )?(problem"
    r"|question)s?",
    r"(is|are|remains?|remained|stays?) ((still|wide|widely|largely|completely"
    r"|currently|apparently|entirely) )+(open|unsolved|unresolved|unknown)",
    r"(leaves?|left) (\S+ ){0,12}(open|(as an?|for) open \w+)(?=[.,]| for future| the)",
    r"(remains?|remained) (open|unsolved|unresolved|unknown|unanswered|elusive|a mystery"
    r"|conjectural)",
    r"(question|problem|conjecture|case)\b[^:]{0,160} (is|are) (open(?=[.,;)]| for| even)"
    r"|unsolved|unresolved)",
    rf"(it (\w+ )?(is|seems)|leaves?( it)?) (open|unknown|undecided) ~ {_WH}",
    rf"(is|seems|was) (\w+ )?not (\w+ )?(known|understood) ~ {_WH}",
    rf"{_SPEAKER} (\w+ )?do(es)?( not|n't) (\w+ )?know( yet| at present| in general)?,? {_WH}",
    rf"{_SPEAKER} (\w+ )?do(es)?( not|n't) (\w+ )?know (of )?(an?y?|the answer)(?! ~ (ref|source))",
    r"(is|are) not (yet |even |currently )?known to \w+",
    r"(is|are) (unknown|not known)(?=[.,;)]| for| even| in general| to us| at present)",
    rf"{_SPEAKER} (\w+ly |also |further |now |therefore |thus |even |do |would )*(conjectured?"
    r"|surmise|speculate)",
    r"(natural|tempting|reasonable|plausible|led|leads? us|safe) to (conjecture|guess)",
    r"(is|are) (widely |generally |often |also )?(conjectured|believed) (that|to)",
    rf"{_SPEAKER} (also |naturally )?(wonder|ask) {_WH}",
    rf"would (\w+ )?be ~ (interesting|of (\w+ )?interest|nice|desirable) to (\w+ly )?{_FIND_OUT}",
    rf"would (\w+ )?be ~ (interesting|of (\w+ )?interest) to \w+ {_WH}",
    r"(interesting|intriguing|challenging|important|related|natural|remaining|outstanding|difficult"
    r"|central|major|tantali[sz]ing) (problem|question|challenge) ~ (whether|if"
    rf"|(is|be) to {_FIND_OUT})",
    rf"{_SPEAKER} ~ (unable|not (been )?able|could not|cannot|can not|failed) (to )?"
    r"(decide|settle)",
    rf"needs? to be (clarified|determined|seen) {_WH}|remains to be (seen|determined) {_WH}",
    r"prove or disprove|(most|major|central|main) (\w+ )?(open|unsolved) (problem|question)s?",
    r"(folklore|long-?standing|well-known|famous) conjecture (that|states|asserts|says)",
    IN_FRENCH.pattern,
    r"is it true that",
)
# These pose a problem in a paper's outlook or a list of problems, and are often asides elsewhere.
# For example, "It would be very interesting".
WISH = phrases(
    r"would (\w+ )?be ~ (interesting|of (\w+ )?interest|nice|desirable|worthwhile)",
    rf"(not clear|unclear|not obvious|not sure) ~ {_WH}",
    rf"{_SPEAKER} ~ (believe|suspect|expect|guess) (that )?",
    r"(it is|seems) (very |quite )?(likely|plausible|expected|probable) that",
    rf"(natural|interesting) to (ask|wonder) {_WH}|one (may|might|can|could) (also )?(ask|wonder)",
    rf"{_SPEAKER} ~ (unable|not (been )?able|could not|cannot|can not|failed) (to )?(prove|show)",
    rf"{_SPEAKER} would (\w+ )?like to know",
)
# A problem reported from someone else: "Miller conjectured in 1987 that".
REPORTED = phrases(
    r"(conjectured|(?<=he )conjectures|(?<=[A-Z][a-z]{3} )conjectures) ~ that(?! satisf)",
    r"(asked|(?<!problem )asks|raised the question|posed the (question|problem)|left open) ~"
    rf" {_WH}(?! (is|are) )",
    r"(question|problem) (raised|posed|asked) by .{3,40} (was|is) whether",
)
# It was open once, which a paper mostly says before settling it: "remained wide open".
FORMERLY = phrases(
    r"(remained|was|were|had been|left) (\w+ ){0,3}(open|known|unknown|unsolved)|had conjectured"
)
BELIEF = phrases(r"believe|suspect|expect(ed)?|guess|suggests?|likely|plausible|probably|should")
# "We were unable to prove"
NO_PROOF = phrases(
    r"(not|do(es)?n't) know how to (prove|show)|(unable|not (been )?able|failed) to (prove"
    r"|show|verify)"
    r"|(cannot|can not|could not) (yet )?(prove|show)|(no|not have a) proof|unknown|not known"
)
# "In particular, determine"
TASK = re.compile(
    r"(?:^|[.:;,)]\s+|\n)(?:also,? |then |in particular,? )?(?:find|determine|characteri[sz]e"
    r"|classify|describe"
    r"|construct|give|prove|show|compute|decide|improve|estimate|develop|extend|generali[sz]e|study"
    r"|investigate|establish|obtain|design|solve|understand|calculate|identify|exhibit|devise|close"
    r"|explain|enumerate|count|formulate|disprove|settle|provide|explore|analy[sz]e|derive|bound"
    r"|learn|work out|trouver|déterminer|caractériser)\b",
    re.I,
)
# "If so, is there"
_QUESTION = re.compile(
    r"(^|[.:] )(Is|Are|Does|Do|Can|What (is|are)|How)\b|\b[Ss]ame (question|problem) for"
    r"|, (how|what is|is there|does there)\b"
)
FUTURE = phrases(
    r"(future|further) (work|research|study|investigation|directions?)|open (problems|questions)"
)
# Any of the cues above needs one of these, and substrings are far quicker to find.
HINTS = (
    "?", "open", "unsolved", "unresolved", "know", "conjectur", "interest", "wonder", " ask",
    "question", "problem", "unable", "not able", "could not", "cannot", "can not", "believe",
    "suspect", "expect", "unclear", "not clear", "likely", "plausib", "disproof", "would be",
    "guess", "remains", "clarif", "intéress", "ouvert", "savons", "ignore", "chercher", "demander",
    "true that", "surmise", "speculate", "disprove", "sait pas", "undecided", "not been able",
)  # fmt: skip


def hints(text: str, words: tuple[str, ...] = HINTS) -> bool:
    return any(map(f" {text.lower()}".__contains__, words))


@lru_cache(maxsize=4096)
def asks(words: str) -> bool:
    """Tell whether some prose asks for anything."""
    return "?" in words or any(cue.search(words) for cue in (TASK, _QUESTION, OPEN, WISH, REPORTED))
