import io
import json
import random
from concurrent.futures import CancelledError, ThreadPoolExecutor
from email.message import EmailMessage
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimeval.reading.claims.links import with_links
from claimeval.reading.documents import markup, office, read_document
from claimeval.reading.documents import pdf as pdf_reader
from claimeval.reading.documents.dates import read_date
from claimeval.reading.documents.document import Block, Review, UnreadableError, WallError
from tests.chromium import launched_chromium
from tests.loopback import article, pdf

ENGLISH = "It was the first time that the café had been open in the winter, and all of the town came."
ARABIC = "أعلنت وزارة الصحة في بيان لها أن اللقاح آمن وأنه قد تم اختباره على آلاف من المتطوعين في البلاد."
RUMOUR = (
    "I have lived here for all of my life, and I can tell you that the water is not at all safe to drink."
)
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read(body, kind=".html"):
    return read_document(body.encode() if isinstance(body, str) else body, kind)


def texts(body, kind=".html"):
    return [block.text for block in read(body, kind).blocks]


def page(inside="", after="", head="", language="en"):
    return (
        f"<html lang='{language}'><head>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<article><p>{ENGLISH}</p>{inside}</article>{after}<footer>Our address</footer></body></html>"
    )


def zipped(parts):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(body, links=""):
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>',
            "word/_rels/document.xml.rels": f'<Relationships xmlns="{package}">{links}</Relationships>',
        }
    )


def xlsx(*rows, last=""):
    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows) + last
    sheets = (
        '<sheet name="Census" sheetId="1" r:id="a"/><sheet name="Old" sheetId="2" state="hidden" r:id="a"/>'
    )
    link = '<Relationship Id="{}" Type="' + RELATIONS + '/{}" Target="{}"/>'
    links = "<Relationships>{}</Relationships>"
    styles = '<xf numFmtId="0"/><xf numFmtId="9"/>'
    return zipped(
        {
            "_rels/.rels": links.format(link.format("b", "officeDocument", "xl/workbook.xml")),
            "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{sheets}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": links.format(
                link.format("a", "worksheet", "worksheets/sheet1.xml")
            ),
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
            "xl/styles.xml": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
        }
    )


@pytest.mark.parametrize("text", [ENGLISH, ARABIC], ids=["en", "ar"])
def test_the_article_is_told_from_the_rest(text):
    story = [f"{text} {number}" for number in range(4)]
    clutter = f"<div class='related'><p>{RUMOUR}</p></div><div>Log in</div><aside><p>{RUMOUR}</p></aside>"
    assert texts(article(*story).replace("</body>", clutter + "</body>")) == story


def test_headings_and_lists_keep_their_kind_and_depth():
    inside = "<h2><a href='#bins'>Bins</a></h2><p><b>Not</b> accepted:</p>"
    inside += "<ul><li>Tins<ul><li><p>of paint</p></ul><li>Bulbs</ul>"
    blocks = read(
        page(inside).replace("<article>", "<header><h1>Re<br>cycling</h1></header><article>")
    ).blocks
    assert [(block.text, block.kind, block.level) for block in blocks if block.text != ENGLISH] == [
        ("Re cycling", "heading", 1),
        ("Bins", "heading", 2),
        ("Not accepted:", "paragraph", 0),
        ("Tins", "item", 1),
        ("of paint", "item", 2),
        ("Bulbs", "item", 1),
    ]


def test_a_block_quotation_is_marked():
    assert read(page(f"<blockquote><p>{RUMOUR}</p></blockquote>")).blocks[1] == Block(RUMOUR, level=1)


def test_short_lines_in_another_box_of_the_article_are_kept():
    boxes = f"<div><p>{ENGLISH}</p><p>{ENGLISH}</p></div><div><p>Closed on</p><ul><li>Mondays</ul></div>"
    assert texts(f"<article>{boxes}</article>")[2:] == ["Closed on", "Mondays"]


def test_an_article_may_have_several_containers():
    first, last = (
        f"<div><div>{f'<p>{ENGLISH}</p>' * 3}</div></div>",
        "<section><p>The court cleared him.</p></section>",
    )
    assert texts(f"<main>{first}<div class='ad'>Buy now</div>{last}</main>") == [
        *[ENGLISH] * 3,
        "The court cleared him.",
    ]


@pytest.mark.parametrize(
    "unsaid",
    [
        "<div style='DISPLAY: none'>{}</div>",
        "<p hidden>{}</p>",
        "<p aria-hidden='true'>{}</p>",
        "<p style='position:absolute; left:-9999px'>{}</p>",
        "<p style='font-size:0'>{}</p>",
        "<p style='color:#FFF'>{}</p>",
        "<p style='height:0;overflow:hidden'>{}</p>",
        "<style>p.a, .b {{ visibility: hidden }}</style><p class='x b'>{}</p>",
        "<p class='sr-only'>{}</p>",
        "<!-- {} -->",
        "<p><s>{}</s></p>",
        "<del><p>{}</p></del>",
        "<p><span style='text-decoration: line-through'>{}</span></p>",
        "<div id='disqus_thread'><p>{}</p></div>",
        "<ol class='commentlist'><li>{}</li></ol>",
        "<div class='readerComments'><p>{}</p></div>",
        "<div itemscope itemtype='https://schema.org/Comment'><p>{}</p></div>",
        "<div class='discussion'><div><b class='username'>Al</b><p>{}</p></div></div>",
        "<div><p>{}</p><a href='#1'>Reply</a></div>",
        "<h3>3 responses to “Water”</h3><p>{}</p>",
        "<section><header><h2>Have your say</h2></header><div><p>{}</p></div></section>",
        "<div class='cookie-banner'><p>{}</p></div>",
    ],
)
def test_what_the_page_does_not_say_is_left_out(unsaid):
    unsaid = unsaid.format(RUMOUR)
    assert texts(page(inside=unsaid)) == texts(page(after=unsaid)) == [ENGLISH]


def test_signed_posts_under_an_article_are_comments():
    posts = (
        f"<div><div><b>Tom B says:</b><p>{RUMOUR}</p></div><div><i>oldtimer42</i><p>{RUMOUR}</p></div></div>"
    )
    assert texts(page(after=posts)) == [ENGLISH]


@pytest.mark.parametrize(
    "said",
    [
        "<div class='commentary has-comments'><p>{}</p></div>",
        "<section id='discussion'><p>{}</p></section>",
        "<section id='social-effects'><p>{}</p></section>",
        "<div class='hidden md:block'>{}</div>",
        "<style>@media print {{ .a {{ display: none }} }}</style><p class='a'>{}</p>",
        "<p style='color:#fff;background:#000;opacity:0.9;font-size:0.8em'>{}</p>",
        "<details><p>{}</p></details>",
        "<aside>{}</aside>",
    ],
)
def test_what_only_looks_unsaid_is_kept(said):
    assert texts(page(said.format(RUMOUR))) == [ENGLISH, RUMOUR]


@pytest.mark.parametrize(
    ("box", "lines"),
    [
        ("<aside><h3>Our rating</h3><p>False</p></aside>", ["Our rating", "False"]),
        ("<aside class='verdict'><img alt='Mostly false'></aside>", ["Mostly false"]),
        ("<aside><h4>Correction</h4><p>The vote failed.</p></aside>", ["Correction", "The vote failed."]),
        ("<footer>Editor's note: we got this wrong.</footer>", ["Editor's note: we got this wrong."]),
        ("<footer><p>The Turnip is a satirical paper.</p></footer>", ["The Turnip is a satirical paper."]),
        ("<div class='sidebar'>All of our stories are made up.</div>", ["All of our stories are made up."]),
        (
            "<aside><div><a href='/b'>Is the pier to be closed?</a><p class='rating'>False</p></aside>",
            [],
        ),
        ("<div class='rating'><a href='/ratings/false'>False</a></div>", ["False"]),
        ("<aside class='ratings'><p><a href='/t'>True</a><p><a href='/f'>False</a></aside>", []),
        ("<nav><a href='/satire'>Satire</a></nav>", []),
    ],
)
def test_the_pages_own_notices_are_kept_wherever_they_stand(box, lines):
    assert texts(page(after=box)) == [ENGLISH, *lines]


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("10<sup>6</sup> cells in 5 m<sup>2</sup>", "10^6 cells in 5 m^2"),
        ("2×10<sup>−3</sup> on the 1<sup>st</sup>", "2×10^-3 on the 1st"),
        ("It rose<sup>2</sup> in 2019<sup>3</sup>.<sup>4,5</sup>", "It rose in 2019."),
        ("It has 40<sup><a href='#n'>7</a></sup> or 41<sup>[8]</sup>", "It has 40 or 41"),
        ("It took 3<sup>1</sup>/<sub>2</sub> days", "It took 3 1/2 days"),
        ("It is <math><msup><mn>10</mn><mn>6</mn></msup></math> m", "It is 10^6 m"),
        ("It is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> m", "It is 1/2 m"),
        ("A post says <q>it is shut</q>.", "A post says “it is shut”."),
        ("H<sub>2</sub>O costs $5<sup>99</sup>", "H2O costs $5.99"),
        ("<a href='/'><b>win</b>ter</a> is a long sea&shy;son", "winter is a long season"),
    ],
)
def test_inline_markup(marked, text):
    assert texts(page(f"<p>{marked}</p>")) == [ENGLISH, text]


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("<tr><th>Town<th>People<tr><td>Oxney<td>9,050", ["Town: Oxney; People: 9,050"]),
        ("<tr><td>Town<td>2020<td>2021<tr><td>Oxney<td>5<td>6", ["Town: Oxney; 2020: 5; 2021: 6"]),
        ("<tr><td><th>People<tr><th>Oxney<td>9", ["Oxney; People: 9"]),
        ("<tr><th>Mayor<td>Quill<tr><th>People<td>9", ["Mayor: Quill", "People: 9"]),
        ("<tr><td>Roads<td>€310<tr><td>Books<td>€45", ["Roads: €310", "Books: €45"]),
        ("<tr><th>Town<td>A<td>B<tr><th>People<td>1<td>2", ["Town: A; People: 1", "Town: B; People: 2"]),
        (
            "<tr><th>Town<th>People<tr><td>A<td>9<tr><th>Town<th>Debt<tr><td>A<td>5",
            ["Town: A; People: 9", "Town: A; Debt: 5"],
        ),
        (
            "<tr><th>Town<th>People<tr><td>B<td>4<tr><th>All<th>9"
            "<tr><td><b>Kent</b><td><b>few</b><tr><td>A<td>5",
            ["Town: B; People: 4", "Town: All; People: 9", "Town: Kent; People: few", "Town: A; People: 5"],
        ),
        (
            "<tr><th rowspan=2>Town<th colspan=2>People<tr><th>2020<th>2021"
            "<tr><td rowspan=2>A<td>1<td>2<tr><td>3<td>",
            ["Town: A; People 2020: 1; People 2021: 2", "Town: A; People 2020: 3"],
        ),
    ],
)
def test_a_row_names_its_cells(table, rows):
    blocks = read(page(f"<table><caption>In thousands</caption>{table}</table>")).blocks
    assert blocks[1:] == (Block("In thousands", "caption"), *(Block(row, "row") for row in rows))


@pytest.mark.parametrize(
    "cells",
    [
        "<td style='visibility:hidden'>5",
        "<td style='text-decoration:line-through'>5",
        "<td class='sr-only'>5",
        "<td class='comments'>Nice",
        "<td hidden>5<td>",
        "<td style='display: none'>5<td>",
    ],
)
def test_a_cell_that_is_left_out_moves_no_other_into_its_column(cells):
    table = f"<table><tr><th>Town<th>Old<th>New<tr><td>Oxney{cells}<td>6</table>"
    assert texts(page(table)) == [ENGLISH, "Town: Oxney; New: 6"]


def test_a_definition_has_its_term_and_a_layout_table_is_no_table():
    assert texts(page("<dl><dt>Mayor<dd><p>Quill</p><dt>Rating:<dd>False</dl>"))[1:] == [
        "Mayor: Quill",
        "Rating: False",
    ]
    assert texts(f"<table><tr><td><a href='/'>Home</a><td>{f'<p>{ENGLISH}</p>' * 3}</table>") == [ENGLISH] * 3


def test_a_link_belongs_to_its_own_words_and_a_menus_link_to_none():
    body = page(
        "<p>The pier is red.</p><p><a href='https://pier.example'>The pier</a> is old.</p>"
        "<table><tr><th>Town<th>People<tr><td><a href='https://oxney.example'>Oxney</a><td>9,050</table>",
        after="<nav><ul><li><a href='https://menu.example'>winter</a></ul></nav>",
    ).encode()
    document = with_links(read(body), body, ".html")
    assert [(document.text[: at + 1].rpartition("\n")[2], address) for at, address in document.links] == [
        ("The pier", "https://pier.example"),
        ("Town: Oxney", "https://oxney.example"),
    ]
    assert document.links[0][0] > document.text.index("red.")


def test_a_word_documents_links():
    run = "<w:r><w:t>{}</w:t></w:r>".format
    link = f'<w:hyperlink xmlns:r="{RELATIONS}" r:id="a">{run("red")}</w:hyperlink>'
    target = f'<Relationship Id="a" Type="{RELATIONS}/hyperlink" Target="https://a.example"/>'
    body = docx(f"<w:p>{run('It is ')}{link}{run(' and old.')}</w:p>", target)
    assert with_links(read(body, ".docx"), body, ".docx").links == ((len("It is re"), "https://a.example"),)


def test_a_pages_own_claim_review():
    record = {
        "@type": "ClaimReview",
        "claimReviewed": "Tea &amp; milk",
        "reviewRating": {"alternateName": "False"},
    }
    scripts = "".join(
        f"<script type='application/ld+json'>{each}</script>"
        for each in ("{", json.dumps({"@graph": [record]}))
    )
    microdata = (
        "<div itemscope itemtype='http://schema.org/ClaimReview'><p itemprop='claimReviewed'>Tea is hot</p>"
        "<p itemprop='reviewRating' itemscope><meta itemprop='alternateName' content='True'></p></div>"
    )
    assert read(page(microdata, head=scripts)).reviews == (
        Review("Tea & milk", "False"),
        Review("Tea is hot", "True"),
    )


@pytest.mark.parametrize(
    ("title", "lines", "reason"),
    [
        ("News", ["This site uses cookies.", "You can change your choices at any time.", "OK"], "consent"),
        ("News", ["Wir und unsere Partner verwenden Cookies."], "consent"),
        ("Pier closes", ["The pier has closed, some say…", "Subscribe now to continue reading."], "paywall"),
        ("Just a moment...", ["news.example needs to review the security of the connection."], "captcha"),
        ("News", ["Please verify that you are a human."], "captcha"),
        ("404 Not Found | News", ["Try the home page, which has all of our latest stories."], "not found"),
        ("Pier closes", ["Sorry, the page you are looking for does not exist."], "not found"),
        ("News", ["Your search for the pier closed did not match any documents."], "search"),
    ],
)
def test_a_wall_is_an_unread_page(title, lines, reason):
    with pytest.raises(WallError, match=reason):
        read(article(*lines, title=title))


@pytest.mark.parametrize(
    "line",
    [
        "The shop was fined for forcing visitors to accept cookies.",
        "A search of the archive found no results for the mayor.",
        "No results were found to be in error.",
        "Readers must now subscribe, and the old page was not found.",
    ],
)
def test_an_article_about_such_things_is_read_despite_a_banner(line):
    assert texts(article(line).replace("</body>", "<div>We use cookies. Accept all</div></body>")) == [line]


@pytest.mark.parametrize(
    ("head", "language", "day"),
    [
        ("<meta property='article:published_time' content='2019-11-18T23:10:00-05:00'>", "en", "2019-11-18"),
        ("<meta name='DC.Date' content='3. März 2021'>", "de", "2021-03-03"),
        ("<meta name='citation_date' content='2024/06/10'>", "en", "2024-06-10"),
        ("<meta name='date' content='01.06.2024'>", "en", "2024-06-01"),
        ("<meta name='date' content='06/01/2024'>", "en-GB", "2024-01-06"),
        ("<meta name='date' content='01/06/2024'>", "en-US", "2024-01-06"),
        ("<meta name='date' content='01/06/2024'>", "en", "2024-06-01"),
        (
            '<script type="application/ld+json">'
            '[{"dateModified": "2024-02-02", "datePublished": "2020-01-01"}]</script>',
            "en",
            "2020-01-01",
        ),
        ("<meta name='date' content='soon'>", "en", None),
    ],
)
def test_the_date_of_publication(head, language, day):
    assert read(page(head=head, language=language)).date == day


@pytest.mark.parametrize(
    ("opening", "day"),
    [
        ("Kirrow Gazette, 14 October 2011", "2011-10-14"),
        ("LONDON, Oct. 14, 2011 - The pier has opened.", "2011-10-14"),
        ("Date: 2011-10-14", "2011-10-14"),
        ("The pier opened on 14 October 2011.", None),
        ("Born: 14 October 2011", None),
    ],
)
def test_a_dateline(opening, day):
    assert read(f"{opening}\n\n{ENGLISH}", ".txt").date == read(article(opening, ENGLISH)).date == day


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Mar 3, 2021", "2021-03-03"),
        ("Feb 2021", "2021-02-28"),
        ("", None),
        ("0001-01-01T00:00:00Z", None),
        ("May 5", None),
        ("9" * 40, None),
    ],
)
def test_dates(text, day):
    assert read_date(text) == day


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        (article(ENGLISH).encode("cp1252"), "text/html; charset=ISO-8859-1", ENGLISH),
        (article(ARABIC, head="<meta charset='windows-1256'>").encode("cp1256"), "text/html", ARABIC),
        (article(ENGLISH).encode("utf-16"), "", ENGLISH),
        (f"<?xml version='1.0' encoding='utf-8'?>{article(ENGLISH)}", "application/xhtml+xml", ENGLISH),
        (f"{ENGLISH}\r\n\r\n".encode("utf-16"), "text/plain", ENGLISH),
        (ARABIC.encode("cp1256"), "text/plain", ARABIC),
        ("The \x1b[1;32mbri\x1b[0mdge is open.\x1b[K", "text/plain", "The bridge is open."),
        (pdf("Tea grows on hills."), "application/octet-stream", "Tea grows on hills."),
    ],
    ids=range(8),
)
def test_encodings(body, content_type, text):
    assert texts(body, content_type) == [text]


def test_wrapped_lines_are_joined_and_finished_ones_are_not():
    text = "Drinks\rTea is grown by Dr.\rLee on steep hills.\rSoda is sweet\r- and fizzy"
    assert texts(text, ".txt") == [
        "Drinks",
        "Tea is grown by Dr. Lee on steep hills.",
        "Soda is sweet",
        "and fizzy",
    ]


def test_a_number_that_was_wrapped_to_the_start_of_a_line_opens_no_list():
    assert texts("The vote was held on June\n12. The mayor lost.", ".txt") == [
        "The vote was held on June 12. The mayor lost."
    ]
    assert texts("Steps\n11. Mix\n12. Bake", ".txt") == ["Steps", "Mix", "Bake"]


@pytest.mark.parametrize("line", ["It is 2*3*4 metres.", "1932. The bridge opened."])
def test_markdown_keeps_numbers_that_look_like_markup(line):
    assert texts(line, ".md") == [line]


@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
@pytest.mark.parametrize("kind", [".md", ".txt"])
def test_markdown(kind, line_end):
    text = "---\ndate: 2020-05-01\n---\nTowns\n=====\nIt has ~~40~~ **4** [parks](http://a.example).[^1]"
    text += "\n\nTown | Parks\n--|--\nA | 4"
    document = read(text.replace("\n", line_end), kind)
    assert document.blocks == (
        Block("Towns", "heading", 1),
        Block("It has 4 parks."),
        Block("Town: A; Parks: 4", "row"),
    )
    assert document.date == "2020-05-01"


def test_a_pdf_is_read_column_by_column_with_its_words_whole():
    left = [
        "After a long debate the old school",
        "will stay open for all of the teen-",
        "agers of the town and for its non-",
    ]
    right = [
        "residents, the governors have said.",
        "Across the river, the swimming pool",
        "will close for good in December.",
    ]
    lines = [
        (x, 700 - 14 * at, 11, text)
        for at, pair in enumerate(zip(left, right, strict=True))
        for x, text in zip((60, 320), pair, strict=True)
    ]
    blocks = read(
        pdf((60, 750, 22, "News of the schools and of the swimming pools"), *lines, (300, 40, 9, "1"))
    ).blocks
    assert [(block.kind, block.place) for block in blocks[:2]] == [
        ("heading", "page 1"),
        ("paragraph", "page 1"),
    ]
    assert [block.text for block in blocks[1:]] == [
        "After a long debate the old school will stay open for all of the teenagers of the town and for its "
        "non-residents, the governors have said.",
        "Across the river, the swimming pool will close for good in December.",
    ]


def test_a_pdfs_table_is_read_row_by_row_and_its_exponents_are_kept():
    rows = [("Town", "People", "Homes"), ("Oxney", "9,050", "3,800"), ("Sedge End", "4,310", "1,720")]
    cells = [
        (60 + 150 * x, 700 - 16 * y, 11, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)
    ]
    assert texts(pdf(*cells, (60, 600, 11, "It holds 10"), (112, 604, 7, "6"), (119, 600, 11, "cells."))) == [
        "Town: Oxney; People: 9,050; Homes: 3,800",
        "Town: Sedge End; People: 4,310; Homes: 1,720",
        "It holds 10^6 cells.",
    ]


def test_a_pdf_as_a_browser_prints_it():
    school = (
        "The council decided that the comprehensive school would stay open, notwithstanding its inspectors."
    )
    arabic = "لا يوجد في الإعلان 250 حالة"
    html = (
        f"<div style='columns:3;text-align:justify'><p>{school} {ENGLISH} {RUMOUR}</p></div>"
        "<table width=500 cellpadding=9><tr><th>Drug<th>Effect"
        "<tr><td>Tolvarin<td>12 fewer<tr><td>Placebo<td>3 fewer</table>"
        f"<p dir=rtl>{arabic}</p>"
    )
    with launched_chromium() as browser:
        tab = browser.new_page()
        tab.set_content(html)
        printed = tab.pdf()
    rows = ["Drug: Tolvarin; Effect: 12 fewer", "Drug: Placebo; Effect: 3 fewer"]
    assert " ".join(texts(printed)) == " ".join([school, ENGLISH, RUMOUR, *rows, arabic])


def test_reading_a_pdf_can_be_stopped(monkeypatch):
    def cancel():
        raise CancelledError

    with pytest.raises(CancelledError):
        read_document(pdf("Tea."), check=cancel)
    monkeypatch.setattr(pdf_reader, "MAX_MEMORY_BYTES", 1000)
    with pytest.raises(UnreadableError, match="too much memory"):
        read(pdf("Tea."))


def test_a_word_document_without_its_hidden_struck_and_deleted_text():
    def run(text, style=""):
        return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"

    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc><w:p>{run(cell)}</w:p></w:tc>' for cell in cells)}</w:tr>"

    heading = f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{run("Census")}</w:p>'
    changes = f"<w:del><w:r><w:delText>40</w:delText></w:r></w:del><w:ins>{run('4.')}</w:ins>"
    text = f"<w:p>{run('It has ')}{run('no', '<w:vanish/>')}{run('six', '<w:strike/>')}{changes}</w:p>"
    blocks = read(
        docx(f"{heading}{text}<w:tbl>{row('Town', 'People')}{row('A', '9')}</w:tbl>"), ".docx"
    ).blocks
    assert blocks == (Block("Census", "heading", 1), Block("It has 4."), Block("Town: A; People: 9", "row"))


def test_a_sheet_may_have_notes_and_groups_above_its_header():
    text = "Exported,2025-06-09\nPlace,People,\nTown,Young,Old\nOxney,1,2"
    assert texts(text, ".csv") == ["Exported 2025-06-09", "Place Town: Oxney; People Young: 1; People Old: 2"]


@pytest.mark.parametrize(
    ("second", "last"),
    [
        ("\nTown,2022,2023\nOxney,5,6", "Town: Oxney; 2022: 5; 2023: 6"),
        (",,\nSpending,,\nItem,Cost,\nRoads,5,", "Item: Roads; Cost: 5"),
        ("\nItem,Cost,Paid,Owed\nRoads,5,4,1", "Item: Roads; Cost: 5; Paid: 4; Owed: 1"),
        ("\nElm,n/a,n/a\nAsh,5,6", "Town: Ash; 2020: 5; 2021: 6"),
    ],
)
def test_each_table_of_a_sheet_has_its_own_header(second, last):
    rows = texts(f"Town,2020,2021\nOxney,1,2\nHolm,3,4\n{second}", ".csv")
    assert (rows[0], rows[-1]) == ("Town: Oxney; 2020: 1; 2021: 2", last)


def test_an_unpaired_quote_in_a_tsv_file_swallows_no_row():
    header, rows = "Town\tNote\tPiers\n", 'Oxney\t"Best\t1\nHolm\tA pipe of 5"\t2'
    assert texts(header + rows, ".tsv") == [
        'Town: Oxney; Note: "Best; Piers: 1',
        'Town: Holm; Note: A pipe of 5"; Piers: 2',
    ]
    assert texts(f'{header}Oxney\t"Old\n""pier"""\t1', ".tsv") == ['Town: Oxney; Note: Old "pier"; Piers: 1']


@pytest.mark.parametrize("attributes", ['s="1"', 'r="B2" s="1" t="n"', 't="n" s="1" r="B2"'])
def test_a_percentage_in_a_workbook_is_read_as_it_is_shown(attributes):
    rise = f'<row><c t="inlineStr"><is><t>Rise</t></is></c><c {attributes}><f>A9</f><v>0.07</v></c></row>'
    assert texts(xlsx(["Share", 0.5], last=rise), ".xlsx")[1:] == ["Share: 0.5", "Rise: 7%"]


def test_a_workbook_and_a_csv_file_give_the_same_rows():
    sheet = read(xlsx(["In thousands"], ["Town", "People"], ["Oxney, North", 9050]), ".xlsx").blocks
    assert sheet == (
        Block("Census", "heading", 1),
        Block("In thousands", "caption", place="Census, row 1"),
        Block("Town: Oxney, North; People: 9050", "row", place="Census, row 3"),
    )
    for text in (
        'In thousands\nTown,People\n"Oxney, North",9050',
        "\ufeffsep=;\r\nIn thousands;\r\nTown;People\r\n;\r\nOxney, North;9050",
    ):
        assert texts(text, ".csv") == [block.text for block in sheet[1:]]


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        (f"It is safe.\n\nOn 3 May 2021, Al <al@a.example> wrote:\n> {RUMOUR}", "plain"),
        (f"On 3 May 2021, Al wrote: \n> {RUMOUR}\n\nIt is safe.", "plain"),
        (f"It is safe.\n\n-----Original Message-----\n{RUMOUR}", "plain"),
        (f"It is safe.\n\nFrom: Al\nSent: Monday\n\n{RUMOUR}", "plain"),
        (f"It is safe.\n\nFrom: Al\nTo: Bo\nSubject: Water\nDate: Monday\n\n{RUMOUR}", "plain"),
        (f"It is safe.\n\nBegin forwarded message:\n\n{RUMOUR}", "plain"),
        (f"<p>It is safe.</p><p>From: Al<br>To: Bo<br>Date: Monday</p><p>{RUMOUR}</p>", "html"),
        (
            f"<p>It is safe.</p><div>On 3 May 2021, Al wrote:</div>"
            f"<blockquote type=cite>{RUMOUR}</blockquote>",
            "html",
        ),
        (f"<p>It is safe.</p><hr><p><b>From:</b> Al<br><b>Sent:</b> Monday</p><p>{RUMOUR}</p>", "html"),
    ],
)
def test_mail_is_its_senders_own_words(body, subtype):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Lee <zoe@b.example>", "Re: The water is unsafe"
    message["Date"] = "Tue, 4 May 2021 10:00:00 +0000"
    message.set_content(body, subtype)
    document = read(bytes(message), ".eml")
    assert (document.blocks, document.date) == ((Block("It is safe.", speaker="Zoë Lee"),), "2021-05-04")


@pytest.mark.parametrize(
    ("headers", "heading"),
    [
        ("Subject: Tea is hot", ["Tea is hot"]),
        ("Subject: [EXT] RE: Tea is hot", []),
        ("Subject: TR : Tea is hot", []),
        ("Subject: Odp: Tea is hot\nIn-Reply-To: <a@b.example>", []),
    ],
)
def test_a_subject_is_the_senders_own_unless_it_is_a_replys(headers, heading):
    assert texts(f"{headers}\n\nNo.", ".eml") == [*heading, "No."]


@pytest.mark.parametrize(
    "charset", ["; charset=iso-8859-1", '; charset="windows-1252"', "; charset=x-odd", ""]
)
def test_mail_is_decoded_as_a_page_is(charset):
    said = "The café doesn’t charge €5."
    assert texts(f"Content-Type: text/plain{charset}\n\n{said}".encode("cp1252"), ".eml") == [said]


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\nNOTE unchecked\n\none\n01:22.000 --> 01:24.000\n<v Ann Lee>Tea &amp; milk\n\nNOTE x\n\n"
        "two\n01:24.000 --> 01:25.000\n<v Ann Lee>are cheap.\n\n"
        "01:26.000 --> 01:27.000 align:start\n<v Bo>[laughs] No",
        "1\r\n00:01:22,000 --> 00:01:24,000\r\nAnn Lee: <i>Tea & milk</i>\r\n\r\n"
        "2\r\n00:01:24,000 --> 00:01:25,000\r\n"
        "are cheap.\r\n\r\n3\r\n00:01:26,000 --> 00:01:27,000\r\nBo: No\r\n",
    ],
    ids=["vtt", "srt"],
)
def test_subtitles_have_speakers_and_times(text):
    assert read(text, ".srt").blocks == (
        Block("Tea & milk are cheap.", place="00:01:22", speaker="Ann Lee"),
        Block("No", place="00:01:26", speaker="Bo"),
    )


@pytest.mark.parametrize(
    ("make", "kind", "reason"),
    [
        (lambda: docx(" " * office.MAX_WORD_MARKUP_BYTES), ".docx", "unpacks to more than"),
        (lambda: xlsx([1], last='<row r="999999"><c r="XFD999999"><v>1</v></c></row>'), ".xlsx", "cells"),
        (lambda: "<br>" * (markup.MAX_ELEMENTS + 1), ".html", "elements"),
        (lambda: "<div>Tea" * 3000, ".html", "nested too deeply"),
        (lambda: ARABIC.encode("utf-16-le"), ".txt", "UTF-16"),
        (lambda: "GIF89a", "image/gif", "image/gif"),
    ],
    ids=range(6),
)
def test_what_is_past_a_limit_is_refused(make, kind, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(make(), kind)


def test_pages_read_at_once_do_not_mix():
    pages = [f"<div>{ENGLISH} {number}<p>{ENGLISH}</p></div>" for number in range(100)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(texts, pages)) == list(map(texts, pages))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["This encyclopedia does not yet have a page with this name.", "You may start one."], "not found"),
        (["Query: Holm has banned umbrellas", "Showing 0 to 0 of 0 entries."], "a search"),
    ],
)
def test_a_page_that_only_repeats_what_was_asked_for_is_unread(lines, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(f"<body><h1>Holm has banned umbrellas</h1>{''.join(f'<p>{line}</p>' for line in lines)}")


@pytest.mark.parametrize("tag", ["article", "main", "section"])
def test_a_page_may_leave_out_its_body_tag(tag):
    for end in (f"</p></{tag}>", ""):
        assert texts(f"<!doctype html><title>News</title><{tag}><p>{ENGLISH}{end}") == [ENGLISH]


PIECES = "<p> </div> <!-- <a \x1b &#0; <table> <tr> <td> <th> <sup> <dt> <dd> <h2>Comments</h2> | , \n # 1"


@given(
    st.lists(st.sampled_from(PIECES.split(" ")) | st.text()),
    st.sampled_from([".html", ".txt", ".md", ".csv"]),
)
def test_any_text_gives_printable_lines_or_a_reason(pieces, kind):
    try:
        assert all(text and min(text) >= " " for text in texts("".join(pieces), kind))
    except UnreadableError as error:
        assert "cannot be parsed" not in str(error)


@pytest.mark.parametrize("kind", [".docx", ".xlsx", ".eml", ".srt"])
def test_a_damaged_file_gives_text_or_a_reason(kind):
    sound = {
        ".docx": docx("<w:p><w:r><w:t>Tea.</w:t></w:r></w:p>"),
        ".xlsx": xlsx(["Tea", 1]),
        ".eml": b"From: a@b.example\nDate: 4 May 2021 10:00\nContent-Type: text/plain; charset=utf-8\n\nTea.",
        ".srt": b"1\n00:00:01,000 --> 00:00:02,000\nTea.\n",
    }[kind]
    draw, refused = random.Random(0), 0
    for _ in range(100):
        damaged = bytearray(sound)
        damaged[draw.randrange(len(sound))] = draw.randrange(256)
        try:
            assert all(min(text) >= " " for text in texts(bytes(damaged), kind))
        except UnreadableError:
            refused += 1
    assert refused < 100
