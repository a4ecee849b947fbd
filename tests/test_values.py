import pytest

from bootstrap.document import Document
from bootstrap.language.reading import Reader
from bootstrap.language.tokens import Tokens
from bootstrap.language.values import built_in_spans, normalise
from bootstrap.task.spec import BUILT_IN_CLASSES, Task

FRIDAY = "2015-11-13"
VALUES = {
    ("@date", "en"): {
        "2014": "2014",
        "March 2014": "2014-03",
        "Nov. 3rd, 2014": "2014-11-03",
        "25/12/2014": "2014-12-25",
        "yesterday": "2015-11-12",
        "last night": "2015-11-12",
        "this morning": FRIDAY,
        "three days ago": "2015-11-10",
        "a month ago": "2015-10",
        "last week": "2015-W45",
        "last year": "2014",
        "Tuesday": "2015-11-10",
        "late Friday night": FRIDAY,
        "last Friday": "2015-11-06",
        "next Tuesday": "2015-11-17",
        "next Friday": "2015-11-20",
        "3 June": "2015-06-03",
        "November": "2015-11",
        "last November": "2014-11",
        "next March": "2016-03",
        "July last year": "2014-07",
        "Tuesday, January 5": "2016-01-05",
    },
    ("@date", "es"): {"3 de mayo de 2014": "2014-05-03", "ayer": "2015-11-12", "hace dos días": "2015-11-11"},
    ("@date", "de"): {"3. März 2014": "2014-03-03", "gestern": "2015-11-12", "03.04.2014": "2014-04-03"},
    ("@time", "en"): {"3:30 PM": "15:30", "12 a.m.": "00:00", "noon": "12:00", "18:05 GMT": "18:05"},
    ("@time", "es"): {"9:15": "09:15"},
    ("@money", "en"): {
        "$2.5 million": "2500000 USD",
        "£3bn": "3000000000 GBP",
        "about 1,200 euros": "1200 EUR",
        "C$40": "40 CAD",
        "two million U.S. dollars": "2000000 USD",
    },
    ("@money", "es"): {"2.500 millones de euros": "2500000000 EUR", "1,5 dólares": "1.5 USD"},
    ("@percent", "en"): {"five per cent": "5%", "0.125 percent": "0.125%"},
    ("@number", "en"): {"twenty-three": "23", "two hundred and six": "206", "a dozen": "12", "1,250": "1250"},
    ("@number", "es"): {"dos mil millones": "2000000000", "treinta y dos": "32"},
}
UNSURE = {
    "@date": ["03/04/2014", "31 February 2014", "the next day", "2010-2014", "February 4-6", "the 1980s", ""],
    "@time": ["3:30", "25:00", "the evening", "3 - 4 pm"],
    "@money": ["40 Canadian dollars", "5 million pesos", "$3 to $4", "5 million", "$"],
    "@percent": ["60-80 percent", "%"],
    "@number": ["hundreds", "two or three", "two and three", "at least 20", "1.2.3", "3 4"],
    "@person": ["May"],
}


@pytest.mark.parametrize(
    ("class_name", "language", "text", "value"),
    [(*key, text, value) for key, cases in VALUES.items() for text, value in cases.items()],
)
def test_values(class_name, language, text, value):
    assert normalise(class_name, text, language, FRIDAY) == value


@pytest.mark.parametrize(("class_name", "text"), [(c, text) for c, texts in UNSURE.items() for text in texts])
def test_what_is_unsure_stays_as_written(class_name, text):
    assert normalise(class_name, text, "en", FRIDAY) == text


@pytest.mark.parametrize("date", [None, "last spring"])
@pytest.mark.parametrize("text", ["yesterday", "Tuesday", "3 June", "last week"])
def test_a_relative_date_needs_the_date_of_its_document(text, date):
    assert normalise("@date", text, "en", date) == text


def test_a_language_without_a_calendar_still_has_numeric_dates():
    assert normalise("@date", "25.12.2014", "xx", None) == "2014-12-25"


def spans(*texts, language="en"):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    tokens = Tokens(documents, Reader(Task(language=language)).parse(texts))
    found = zip(*built_in_spans(tokens, language), strict=True)
    return {tokens.text(a, b): BUILT_IN_CLASSES[c] for a, b, c in found}


def test_english_spans():
    text = (
        "Laura Kemp paid Microsoft $2.5 million, or 4 percent, for 12 shops in Paris on Tuesday at 3:30 PM."
    )
    assert spans(text) == {
        "Laura Kemp": "@person",
        "Microsoft": "@organization",
        "$2.5 million": "@money",
        "4 percent": "@percent",
        "12": "@number",
        "Paris": "@place",
        "Tuesday": "@date",
        "3:30 PM": "@time",
    }


def test_ages_durations_and_frequencies_are_no_dates():
    found = spans(
        "A 23-year-old man, who may march, led the annual fair for two years and spoke for an hour."
    )
    assert not {"@date", "@time"} & set(found.values())


def test_an_article_belongs_to_a_date_only_as_its_number():
    assert spans("She wrote a 2015 report. She left a month ago.").keys() == {"2015", "a month ago"}


def test_spanish_spans_come_from_tokens():
    text = "Pagó 3 millones de dólares, un 5 por ciento, por 20 casas el 3 de mayo de 2015 a las 15:30."
    assert spans(text, language="es").items() >= {
        ("3 millones de dólares", "@money"),
        ("5 por ciento", "@percent"),
        ("20", "@number"),
        ("3 de mayo de 2015", "@date"),
        ("15:30", "@time"),
    }


def test_no_span_crosses_documents():
    assert "3 pm" not in spans("We counted 3", "pm is an abbreviation")
    assert spans() == spans("") == {}
