import pytest
from helpers import document, pdf, tex

from unsolved.reading import read
from unsolved.reading.notice import printed_license

SITE = "https://creativecommons.org/"


@pytest.mark.parametrize(
    ("front", "expected"),
    [
        ("© Ann Writer; licensed under Creative Commons License CC-BY 4.0", "licenses/by/4.0/"),
        ("Released under the CC BY-ND license (International 4.0).", "licenses/by-nd/4.0/"),
        ("Published under CC BY NC SA.", "licenses/by-nc-sa/"),
        ("See http://creativecommons.org/licenses/by-nc- nd/3.0/", "licenses/by-nc-nd/3.0/"),
        ("This note is distributed under CC0 1.0.", "publicdomain/zero/1.0/"),
        (
            "This work is licensed under a Creative Commons Attribu- tion-Share Alike 3.0 License.",
            "licenses/by-sa/3.0/",
        ),
        (
            "This paper is under the Creative Commons Attribution licence, for non-commercial use.",
            "licenses/by-nc/",
        ),
        (
            "This paper is under CC BY 4.0. It is also released under CC BY-NC.",
            "licenses/by-nc/4.0/",
        ),
        ("This paper is licensed under CC BY. The data are released under CC0.", "licenses/by/"),
        ("This paper is licensed under a Creative Commons licence.", None),
        ("© Ann Writer, Creative Commons Attribution - Pas d'Utilisation", "licenses/by-nc/"),
        ("This paper is under the Creative Commons Attribution- of a graph. NoDerivs", None),
        ("This paper is not licensed under CC BY.", None),
        ("Photo by Ann Writer, licensed under creativecommons.org/licenses/by/4.0", None),
        ("Figure 1. A torus by Ann Writer, licensed under CC BY-SA 3.0.", None),
        ("Any accepted manuscript that arises is licensed under CC BY.", None),
        ("We study the classes CC0 and ACC0, and CC BY itself.", None),
    ],
)
def test_notice_on_a_first_page(front, expected):
    assert printed_license(front) == (expected and SITE + expected)


def test_later_notice_must_be_of_the_work_itself():
    own = "This article is licensed under a Creative Commons Attribution 4.0 International License."
    others = "The tables of Miller are released under CC BY 4.0."
    assert read(tex(f"Some words.\n\n{own}"), "a.tex").metadata.license == f"{SITE}licenses/by/4.0/"
    assert read(tex(f"Some words.\n\n{others}"), "a.tex").metadata.license is None
    assert (
        read(pdf("Title", "Ann Writer", own), "a.pdf").metadata.license == f"{SITE}licenses/by/4.0/"
    )


def test_real_notice(shared):
    paper = document(shared / "corpus/train/docs/deopurka-beauville.pdf")
    assert paper.metadata.license == f"{SITE}licenses/by-nc/"
