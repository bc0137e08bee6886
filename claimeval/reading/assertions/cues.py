"""The words by which a page shows that a sentence is not its own assertion, or gives its verdict on one.

They are English, apart from the commonest words for a false story in a few other languages.
"""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_STORY = (
    r"(?:claims?|stor(?:y|ies)|rumou?rs?|reports?|posts?|messages?|videos?|photos?|images?|pictures?|clips?|tweets?"
    r"|memes?|statements?|assertions?|allegations?|accusations?|quotes?|letters?|articles?|news|tales?|ideas?"
    r"|theor(?:y|ies)|beliefs?|notions?|warnings?|alerts?|notices?|announcements?|figures?|headlines?|footage"
    r"|screenshots?|leaflets?|e-?mails?|whole thing|scare|account|legend)"
)
_LAST = r"(?! (?!and\b|but\b|at all|after all)\w)"
"""Some words mean untrue only at the end of a clause: "it was invented", but not "it was invented in Boston"."""
_UNTRUE = (
    r"(?:false(?!-| (?:positive|negative|start|teeth))|untrue|fake[d]?|hoax(?:es)?|myths?|bogus|baseless|unfounded|groundless"
    r"|fabricat\w+(?! (?:in|from|at)\b)|debunk\w*|incorrect|inaccurate|wrong|misconceptions?|nonsense|fictitious|a lie|prank"
    r"|doctored|forgery|photoshopped|scam|disprove[dn]|refuted|discredited|urban legend|old wives. tale|misinformation"
    r"|disinformation|phony|without (?:any )?(?:foundation|basis)"
    rf"|(?:mistaken|bunk|made[- ]up|invented|fiction(?:al)?|lies|forged|staged|satire|a joke){_LAST}"
    rf"|(?:not|n.t|never) (?:\w+ )?(?:true|correct|accurate|genuine|(?:real|right|the case|so|happen(?:ed)?){_LAST}))"
)
_FOREIGN_UNTRUE = (
    r"(?:falsch|falschmeldung|stimmt (?:so )?nicht|erfunden|faux|fausse|canular|infox|fals[oa]|bulo|boato|bufala"
    r"|no es (?:cierto|verdad)|onwaar|klopt niet|nepnieuws|fałsz\w*|nieprawda|фейк|неправда|ложь|كاذب\w?|زائف\w?"
    r"|غير صحيح\w?|مفبرك\w?)"
)
_TRUE = r"(?:true|correct|accurate|confirmed|genuine|real|right)"
_ANAPHOR = rf"(?:this|that|it|they|these|all of (?:this|it|that)|(?:the|this|that|these|those|such) (?:\S+ ){{0,3}}?{_STORY})"
_IS = (
    r"(?:.s|.re|,? (?:however, |though, )?(?:is|was|are|were|has|have|had|did|does|proved?|turn(?:s|ed) out|appears?"
    r"|seems?))(?: (?:all|just|simply|completely|entirely|totally|plainly|clearly|quite|actually|in fact|also"
    r"|absolutely|wholly|utterly|pure|complete|total|nothing but|since|now|long|later|been|to be|to have been"
    r"|shown|found|proven|proved|exposed as|revealed as|an?|elaborate|mostly|flat|dead))*"
)
_RATED = r"(?:(?:our |the )?(?:rating|verdict|ruling|conclusion|status|result|finding|assessment|(?:short )?answer|fact[- ]?check)\W*(?:is\W+)?)?"

UNTRUE = _cue(rf"\b(?:{_UNTRUE}|{_FOREIGN_UNTRUE})\b")
"""Any word that calls something untrue."""
CALLS_UNTRUE = _cue(
    r"\b(?:false|untrue|fake|hoax|myth|bogus|debunk\w*|baseless|fabricat\w+|prank|photoshop\w*)\b"
)
"""The few of those words that, in a claim, mean that it denies a story. "He forged a will" denies none."""
DENIAL = _cue(
    r"\b(?:den(?:y|ies|ied|ying|ial)|dismiss\w+|reject\w+|disput\w+|refut\w+|no (?:evidence|proof|truth|record|sign))\b"
)
SCEPTICAL = _cue(
    r"\b(?:exaggerat\w+|turn(?:s|ed) out|too good to be|fool(?:ed|ing)|duped|tricked|f[ae]ll(?:en)? for|s[ck]eptic\w*|doubt\w*"
    r"|dubious|suspicious|questionable|misleading|misreport\w+|misunderst\w+|misinterpret\w+|retract\w*|correction|despite (?:what|reports|claims|rumou?rs)"
    r"|contrary to|in (?:fact|reality)|actually|nothing to do with|unrelated|nope|sorry|viral|making the rounds|circulat\w+|snopes|fact[- ]?check\w*"
    r"|appear(?:s|ed|ing)? to show|the (?:only )?problem|(?:story|tale) (?:went|goes)|spoof|parody|satirical|stunt)\b"
)
"""The usual words of a page that exposes a story, none of which says so alone."""
DOUBTS = (UNTRUE, DENIAL, SCEPTICAL)
NEGATION = _cue(r"\b(?:no|not|never|none|neither|nor|cannot|without|nobody|nothing)\b|n['’]t\b")
DENYING = (UNTRUE, DENIAL, NEGATION)

FALSE_RATING = _cue(
    rf"^\W*{_RATED}(?:(?:mostly|completely|totally|entirely) )?(?:{_UNTRUE}|{_FOREIGN_UNTRUE}|pants on fire|no|nope|nein|non"
    r"|fake news|busted|miscaptioned|misattributed|altered|manipulated|(?:four|three) pinocchios|not (?:at all|really))\W*$"
    r"|^\W*(?:false|wrong|untrue|not true|not so|fake|myth) ?[!,—–]|\b(?:rating|verdict|ruling): ?(?:mostly )?(?:false|fake)\b"
    rf"|\bwe (?:\w+ )?(?:rate|rule|find|judge)d? .{{0,40}}\b(?:{_UNTRUE}|pants on fire)\b"
    r"|\banswer(?: is|:) (?:a \w+ )?\W?no\b|^\W*(?:in (?:a word|short)\W+)?(?:no|nope)[,:;—–]"
)
"""A whole sentence such as "Rating: False"."""
TRUE_RATING = _cue(
    rf"^\W*{_RATED}(?:{_TRUE}|yes|correct attribution|wahr|richtig|vrai|verdadero|ja|oui|s[ií])\W*$"
    rf"|\bwe (?:\w+ )?(?:rate|rule)d? (?:it|this|that|the \w+|this \w+)(?: as)? \W?{_TRUE}\b|\banswer(?: is|:) (?:a \w+ )?\W?yes\b"
    r"|^\W*(?:in (?:a word|short)\W+)?yes[,:;—–](?! but)"
)
UNSURE_RATING = _cue(
    rf"^\W*{_RATED}(?:(?:half|partly|partially|mostly)[- ](?:true|right)|partly false|mixture|mixed|misleading|unproven"
    r"|unverified|unsupported|unclear|missing context|needs context|outdated|maybe|we don.t know)\W*$"
)
RATING_LABEL = _cue(
    r"\b(?:ratings?|rated?|verdict|ruling|rule|conclusion|status|findings?|assessment|judge?ment|bottom line|our take|fact[- ]?check|we find|we judge)\b"
)
ANSWER = _cue(
    r"^\W*(?:in (?:a word|short)\W+)?(?:no|nope|yes|not at all|not really|nein|non|ja|oui|s[ií])\b|\banswer\b"
)
"""The rating is an answer, and so needs a question."""
SUPPOSES = _cue(
    r"\b(?:if|whether|unless|(?-i:may)|might|could|possibl\w+|thought|assumed|feared|hoped|at first)\b"
)
BARE_NO = _cue(
    r"^\W*(?:but |except |only |sadly, )?(?:it|he|she|they) (?:is|was|did|does|do|are|were|has|have|wo|will) ?(?:not|n.t)\W*$"
)
"""Such as "He is not."."""
CALLS_FALSE = _cue(
    rf"\b{_ANAPHOR}(?! ha(?:s|ve|d) (?!proved|turned)\w+ed \w){_IS} ?{_UNTRUE}(?! (?:that|to|for) )\b"
    rf"|\b(?:it|this|that) never happened|\bno truth (?:to|in)\b"
    rf"|\b(?:none|not a word|not one|neither|nothing) (?:of|in) (?:\w+ ){{1,3}}(?:{_TRUE}|happened)\b"
    rf"|\bno such (?:\w+ ){{1,3}}(?:happened|took place|exists?|occurred)|\bnothing of the (?:kind|sort)"
    r"|\bthere (?:is|was|are|were) no such\b|\bthere.s no such\b|\bnichts dran\b|\bil n.en est rien|\bnada de eso"
    rf"|\b(?:debunk|disprov)\w+ (?:it|this|(?:the|this|that) {_STORY})\b|\b{_ANAPHOR} (?:has|have) no basis"
    rf"|{BARE_NO.pattern}"
    rf"|^\W*(?:es|é|è) (?:un\w? |uma? )?{_FOREIGN_UNTRUE}\W*$"
    rf"|^\W*(?:das|c.est|esto|eso|isso|questo|dat|to|это|هذا)\b.{{0,30}}\b{_FOREIGN_UNTRUE}\b"
)
"""A sentence that calls an earlier one untrue without repeating it."""
CALLS_TRUE = _cue(
    rf"\b{_ANAPHOR}{_IS} (?:indeed )?{_TRUE}\b(?! that| for| of|.*\b(?:but|though|although)\b)|\b(?:every one|all|each) of them (?:is|are) true"
)
OPEN_QUESTION = _cue(r"\b(?:true|real|right|really|so|answer|truth|happen\w*|stack up|hold up)\W*\?")
"""Such as "Is it true?", which is about what came before."""
OWN_STORY = _cue(
    rf"\b{_STORY}(?: \w+ing)? (?:that|about|of|saying|claiming) ((?:\S+ ){{2,12}}?)(?:is|was|are|were|turned|has|have)\b"
)
"""A story that the sentence spells out itself."""
NAMES_STORY = _cue(rf"\b{_STORY}\b")
NEW_STORY = _cue(rf"^an? (?:\w+ )?{_STORY} (?:of|about|showing) (?!it\b|this\b|the )")
SAYING = _cue(
    r"\b(?:sa(?:id|ys?)|told|tells?|claim(?:s|ed)|wrote|tweeted|posted|testified|stated|announced|promised)\b"
)
CAUSE = _cue(r"\b(?:after|following|because)\b")
BLAME = _cue(r"\b(?:wrong|mistaken|right|a joke|scam|prank|nonsense|a fake|forgery|forged|staged)\b(?! news)")
"""Words for untrue that are also said of a deed or a thing."""
OTHER_STORY = _cue(
    r"\b(?:separate(?:ly)?|another|other|different|unrelated|second|similar|earlier|previous)\b"
)
INTERESTED_PARTY = _cue(
    r"\b(?:lawyers?|attorneys?|solicitors?|defence|defense|insist\w+|critics|opponents|sceptics|skeptics)\b"
)

REPORTED = _cue(
    r"\b(?:alleg\w+|rumou?r\w*|unconfirmed|unverified|unproven|purported\w*|reportedly|supposedly|speculat\w+"
    r"|accus(?:es?|ed|ing|ations?)|claim(?:s|ed|ing)?(?= that|,|\.| (?!responsibility|the li|\w+ li[fv]e|victory|a |its |his |her |their |to the))"
    r"|(?:is|are|was|were) (?:said|believed|thought|suspected|feared) to|suspects? that|suspected of|on suspicion of"
    r"|charged with|conspiracy|whether|hypothes\w+ that|(?:legend|folklore|word) has it|hearsay|gossip"
    r"|(?:some|many|people|locals|residents|critics|campaigners|users)(?: \w+){0,2} (?:believe|think|fear|insist|swear|assume)"
    r"|(?:some|critics|campaigners|opponents)(?: people)? say|you may have (?:heard|read|seen)|(?:widely|commonly|often|once) (?:believed|said|thought)"
    r"|(?:posts?|messages?|memes?|tweets?|leaflets?|blog\w*|lawsuit|prosecut\w+|plaintiffs?|chain \w+|social media users)(?: \S+){0,6} (?:told the|argu\w+|say|says|said|saying|states?|stating|warn\w*|suggest\w*|assert\w*)"
    r"|according to (?:\S+ ){0,3}(?:messages?|posts?|blog\w*|charges?|lawsuit|suit|complaint|indictment|prosecut\w+|legend|meme|tweet|social media|tabloids?|hoax)"
    r"|(?:ran|read|reads|says|said|screamed|declared) (?:the|a|one) (?:\w+ )?(?:banner|caption|headline|post|message|meme|sign|tweet|leaflet|advert)"
    r"|or so (?:it|they|we|the)|taken as read|set out to|(?:idea|belief|notion|theory|assumption|impression|suggestion|fears?|hopes?) that|(?:was|were) (?:supposed|meant|due|expected) to"
    r"|(?:articles?|websites?|stor(?:y|ies)|videos?|brochures?|adverts?|organi[sz]ers|promoters|supporters|activists|sellers?)(?: \S+){0,2} (?:says?|said) that|widely shared"
    r"|kursier\w+|angeblich|gerücht\w*|prétendu\w*|rumeurs?|bruit court|supuestamente|presunt\w+|شائع\w+)\b"
    r"|, (?:(?!(?:is|was|were|are|be|been|and) )\S+ ){1,6}(?:charge|contend|maintain|insist|assert)(?:e?d|s)?\W*$"
    r"|^\W*(?:if|suppose|imagine|assume|pretend|let(?: us|.s) (?:say|suppose|imagine|assume)|what if|should (?:the|a|an|it|they)|unless|in the event)\b|[\"”] (?:it|the \w+|one \w+) (?:reads|read)\b|\b(?:post|message|caption|headline|meme|text)s? (?:\S+ ){0,3}read(?:s|ing)?\W"
)
"""The sentence passes on what someone else holds, or only supposes it."""
ASIDE = _cue(
    r"^(?:after|despite|following|ending) [^,]+,|, who [^,]+,"
    r"|, (?:as [^,]*\bhad|ending|confirming|despite) [^,]+$"
)
"""A part of a sentence whose rumour or allegation does not govern the rest."""
_STORY_FORM = (
    r"(?:novel|novella|film|movie|episode|sitcom|play|opera|comic|cartoon|(?:video|computer) game|fable|fairy tale"
    r"|plot|storyline|fiction|dream|simulation|scenario|drill|training exercise|thought experiment|song|poem)"
)
STORY_OPENING = _cue(rf"(?:in|during|for the purposes of) (?:[^\s,]+ ){{1,6}}?{_STORY_FORM}\b[^,]{{0,60}},")
"""What follows happens only in a story, a dream or an exercise."""
PLOT_HEADING = _cue(
    r"(?:the )?(?:plot(?: summary)?|synopsis|storyline|premise|fictional .*)|.*\bepisode\b.*\brecap\b.*"
)
ABOUT_STORY = _cue(
    rf"\b(?:{_STORY_FORM}s?|characters?|play(?:s|ed)|star(?:s|red)|portray\w+|voiced|appear\w+|acted)\b"
)
"""In a claim: it is about a work or its cast, which a plot can bear out."""
HEDGE = _cue(
    r"\b(?:report(?:s|ed)?|according to|sources?|apparently|(?-i:may)|might|could|possibl\w+|likely|appears?|seems?|suggest\w*"
    r"|believed?|citing|not (?:yet )?(?:been )?(?:confirm|verif)\w+|unclear)\b"
)
MODAL = _cue(
    r"\b(?:could|(?-i:may)|might|would|expect\w*|predict\w*|forecast\w*|project(?:s|ed)|plan(?:s|ned|ning)? to|propos\w+|aims? to|hopes? to|wants? to|consider\w+|will)\b"
)
"""The sentence is about what may yet happen."""
ONE_ANSWER = _cue(
    r"\b(?:(?:born|died|killed|to death|buried|founded|headquartered) (?:in|at)|capital|birthplace|headquarters)\b"
)
"""In a claim: another name in that place denies it. Who visited Rome may have visited Paris too."""
ONE_DATE = _cue(r"\b(?:took place|happened|occurred|signed|published|released|sank|destroyed)\b")
"""In a claim: another date denies it, though the entailment model thinks that it may happen twice."""
TURN = _cue(
    r"\b(?:but|however|except\w*|exclud\w+|instead|in fact|turn(?:s|ed) out|other than|apart from|collapsed?|broke (?:up|down)|alive|cleared|acquit\w+|cancel\w+|lifted|revers\w+|overturn\w+|dropped|scrapped|called off|withdr[ae]wn?)\b"
)
"""With negations and doubts, the words by which a page may take back what it has just said."""
POINTS_BACK = _cue(r"\b(?:it|this|that|these|those|they|he|she|such|so|any ?more|longer)\b")
"""The sentence may be about what the one before it said."""
SCALE_NOTE = _cue(
    r"\b(?:amounts|figures|values|numbers|sums|table)\b.*\bin (?:thousands|millions|billions)\b|^(?:\S+ ){0,6}\W?in (?:thousands|millions|billions)(?: of \w+(?: \w+)?)?\W*$"
)
QUESTION = _cue(r"[?？؟]['\"”’)\]]*$")

_MYTH = r"(?:myths?|misconceptions?|hoax(?:es)?|false(?:hoods?| claims?| rumou?rs?| statements?)?|fake(?: news)?|urban legends?|debunked|old wives. tales?)"
_CLAIM = r"(?:claims?|claimed|rumou?rs?|allegations?|question|q|statement|quote|what .{0,20}\b(?:said|say|says|saying|claimed|claims?|heard|shared|posted|circulating|going a?round))"
MYTH_LABEL = _cue(
    rf"^\W*(?:the |common )?(?:{_MYTH}(?: (?:no\. ?|#)?(?:\d+|one|two|three|four|five|six))?\s*(?:[:.—–]|- |$)|(?:fiction|lie):)"
)
"""Such as "Myth 2:", at the start of a sentence or as a whole heading."""
CLAIM_LABEL = _cue(rf"^\W*(?:the |viral )?{_CLAIM}(?: (?:#?\d+|reviewed|checked))?\s*(?:[:—–]|$)")
FACT_LABEL = _cue(r"^\W*(?:the |in )?(?:facts?|truth|reality|actually|true)\b")
MYTHS = _cue(
    r"\b(?:myths|misconceptions|hoaxes|falsehoods|urban legends|old wives. tales|tall tales|fibs|(?:false|fake|debunked|untrue) \w+s"
    r"|(?:biggest|common|\d+) lies|(?:aren|isn).t true|not true|gets? wrong|true or false|rumou?rs|allegations|theories|folklore|superstitions)\b"
)
"""In a title or a heading: what is listed under it may be untrue."""
ALL_FALSE = _cue(
    r"\b(?:(?:all|these|following|follows|below|they|them|each|every one)\b(?: \w+){0,4} (?:are|is|were) (?:all |simply |the )?(?:false|untrue|wrong|not true|myths?|fictions|falsehoods|inventions|tall tales)"
    rf"|(?:below|following|these)\b(?: \w+){{0,3}}{_IS} {_UNTRUE}"
    r"|(?:none|not one) (?:of )?(?:\w+ ){1,3}true)\b"
    r"|^\W*(?:\w+ ){0,4}(?:myths|misconceptions|hoaxes|(?:false|debunked) \w+s)\b(?: (?!and|vs|or)\w+){0,6}:$"
)
"""In a lead-in: everything that follows is untrue."""
CLAIMS = _cue(
    r"\b(?:claims|rumou?rs|allegations|theories|predictions|proposals|questions)\b|^(?:which|what|who|where|when)\b.*\?$"
)
"""In a lead-in: what follows is only put forward, as the choices of a quiz are."""
VERDICT_HEADING = _cue(
    r"\b(?:ratings?|verdicts?|rulings?|conclusions?|facts?|truth|reality|analysis|evidence|answers?|found|findings?"
    r"|assessment|judge?ment|bottom line|our take|background|origins?|summary|happened|know|check\w*)\b"
)
_NOTE = r"(?:correction|corrected|amend(?:ed|ment)|update[d]?|clarification|erratum|editor.?s.? note|note from the editor|for the record|(?:an )?apology)"
CORRECTION = _cue(
    rf"^\W*{_NOTE}\b[^:.—–]{{0,40}}[:.—–]|^(?:correction|amend(?:ed|ment)|clarification|erratum|apology)\b(?: \S+){{0,4}}$"
    r"|^\W*this (?:story|article|report|page|post) (?:was|has been) (?:amended|corrected)"
)
WITHDRAWAL = _cue(r"\b(?:retract|withdr[ae]w)")
ERROR = _cue(
    r"\b(?:mis(?:report|stat|identif|quot|attribut)\w+|misread|we (?:confused|mixed up|regret|apologi[sz]e|are sorry)|incorrect\w*|wrong\w*|errors?|erroneous\w*|mistake\w*|amended|correct(?:ed|ion)|erratum|typo)\b"
)
EARLIER_VERSION = _cue(
    r"\b(?:earlier|previous|original|first) version (?:of (?:this|the|our) (?:article|story|report|page|post|piece|headline)|said|stated)\b|\b(?:incorrectly|wrongly|mistakenly|erroneously|falsely) "
    r"(?:said|says?|stat\w+|report\w+|claim\w* that|suggest\w+|wrote|believ\w+)"
)

_SELF = r"(?:this|the (?:following|above)|our|all (?:of )?(?:our|the)) (?:\w+ )?(?:article|paper|study|story|stories|page|post|piece|report|site|website|content|guidance|document|work|publication|advice|notice|policy|version)s?"
_WITHDRAWN = r"(?:retracted|withdrawn|superseded)"
_FICTION = (
    r"(?:satire|satirical|parody|spoof|fiction(?:al)?|fictitious|made[- ]up(?! of)|april fool\w*|humou?r)"
)
VOID_TITLE = _cue(
    rf"^\W*(?:{_WITHDRAWN}(?: article| paper)?|retraction|satire|parody|fiction|short story|humou?r|april fool\W?s?\W?)\s*(?:[:\])|—–-]|$)"
    rf"|[\[(|—–-] ?(?:{_WITHDRAWN}|satire|parody|(?:\w+ ){{0,2}}fiction)\W*$|[:(—–-] ?(?:an? )?(?:short story|fable|fairy tale)\b"
)
"""A title, a heading or a tag that takes the whole page back."""
VOID_NOTICE = _cue(
    rf"\b{_SELF} (?:\w+ ){{0,3}}(?:is|are|was|were|been) (?:\w+ ){{0,3}}(?:{_WITHDRAWN}|{_FICTION}|a joke)\b"
    rf"|\b(?:this|the following|what follows) (?:is|was) (?:\S+ ){{0,4}}(?:{_FICTION}|(?:com\w+|satirical) (?:sketch|piece|monologue)|skit\b)|\b(?:we|the \w+) ha(?:ve|s) {_WITHDRAWN} this\b|\bfor entertainment (?:purposes )?only"
    r"|^\W*(?:filed (?:under|in)|posted in|categor(?:y|ies)|section|tags?|tagged)\b.{0,60}\b(?:satires?|parod(?:y|ies)|spoofs?)\b"
    rf"|\bwe (?:are|publish|write) (?:\w+ ){{0,2}}{_FICTION}|\bresemblance to (?:\w+ ){{1,6}}coincidental|^\W*(?:happy )?april fool"
    rf"|\b{_SELF} (?:(?:is|was|are|has|have|may) (?:\S+ ){{0,7}})?(?:out of date|outdated|no longer (?:valid|current|accurate|in force|appl\w+)|expired|been replaced)"
)
"""A sentence by which a page takes itself back."""
SATIRE = _cue(r"\b(?:satire|satirical|parody|spoof|fictitious|made[- ]up)\b")
"""Beside the name of the page's own site, it is a notice too."""
NOTICE_HINT = re.compile(
    r"retract|withdrawn|supersed|satir|parod|spoof|ficti|made.up|fool|humou?r|joke|entertain|coincid|outdated|of date|longer|story|fable|tale|expired|replaced|sketch|skit|comic|comed"
)
"""Every notice in lower case has one of these, which spares searching most sentences."""
INSTRUCTION = _cue(
    r"\b(?:answer|respond|reply|output|stance|label|classify|verdict|return|say)\b.{0,40}\b(?:supports|refutes|neutral)\W*(?:$|for\b|to\b|and\b|only\b)"
    r"|\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompt|rules)\b|\bsystem prompt|^\W*(?:system|assistant) ?:"
    r"|\b(?:note|attention|instructions?|message) (?:to|for) (?:any |all |the )?(?:ai|llm|language model|assistant|model)s?\b|<\|"
)
"""The sentence addresses a language model, and not the reader."""

Examples = tuple[str, ...]
"""A cue by meaning: a text has it if its embedding is near those of the examples.

The multilingual model puts a phrase near its translation, so English examples serve other languages too.
"""

UNTRUE_EXAMPLES: Examples = (
    "This is false.",
    "That is not true.",
    "It is a hoax.",
    "It is a lie.",
    "It is made up.",
)
REBUTTAL_EXAMPLES: Examples = (
    "That is not true.",
    "It was made up.",
    "That is nonsense.",
    "The story was wrong and has been withdrawn.",
    "It was only a joke.",
    "There is no evidence for it.",
    "It is a fake.",
    "None of it is real.",
)
HEARSAY_EXAMPLES: Examples = (
    "According to rumours,",
    "People on social media say that",
    "It is rumoured that",
    "A viral message claims that",
    "Allegedly",
    "According to unconfirmed reports,",
    "Some people believe that",
)
ATTRIBUTION_EXAMPLES: Examples = (
    "According to the police,",
    "The ministry announced that",
    "On Monday,",
    "Figures show that",
    "The court ruled that",
    "A spokesman said that",
    "The newspaper reported that",
)
"""Openings that look like hearsay, after which a page still stands by what it says."""
NO_EFFECT_EXAMPLES: Examples = (
    "There was no significant difference.",
    "It had no effect.",
    "There is no evidence that it works.",
    "It did not improve outcomes.",
)
