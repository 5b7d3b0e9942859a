"""The IPA for pdfLaTeX, which has no Unicode fonts, in the commands of Fukui's package tipa."""

from unicodedata import combining, decomposition, normalize

_KEYS = zip(
    "ɑβɕɛɸɣɦɪʝʁʎɱɔʔʕɾʃθʊʋɯχʏʒʉɨʌɜɥɐɒɤɵɘəɡːˑ",
    "ABCEFGHIJKLMOPQRSTUVWXYZ0123456789@g:;",
    strict=True,
)
_NAMED = """
    ʈrtailt ɖrtaild ɳrtailn ʂrtails ʐrtailz ɭrtaill ɽrtailr ɻturnrrtail ɲltailn ɹturnr ɺturnlonglegr
    ɟbardotlessj ɢscg ɴscn ʙscb ʀscr ʟscl ʜsch ɶscoelig ħcrh ɬbeltl ɮlyoghlig ɫltilde ɰturnmrleg
    ʍturnw ʑctz ɧhtheng ʡbarglotstop ʢbarrevglotstop ɓhtb ɗhtd ʄhtbardotlessj ɠhtg ʛhtscg ʘbullseye
    ǀpipe ǁdoublepipe ǂdoublebarpipe ɞcloserevepsilon ɚrhookschwa ɝrhookrevepsilon ɩiota ɷcloseomega
    ʧteshlig ʤdyoghlig ʦtslig ʣdzlig ʨtctclig ʥdctzlig ˈprimstress ˌsecstress ˞rhoticity ̚corner
    ‖doublevertline ↗globrise ↘globfall
"""
_MATHEMATICS = """
    αalpha γgamma δdelta εvarepsilon λlambda μmu πpi σsigma τtau φvarphi ωomega ΣSigma ∅emptyset
    ≻succ ≫gg ☹frown ⟨langle ⟩rangle ≤leq ≥geq ‿smile
"""
_LETTERS = {
    **{letter: rf"\textipa{{{key}}}" for letter, key in _KEYS},
    **{entry[0]: rf"\text{entry[1:]}{{}}" for entry in _NAMED.split()},
    **{entry[0]: rf"$\{entry[1:]}$" for entry in _MATHEMATICS.split()},
    **{bar: rf"\rule{{.4em}}{{0pt}}\llap{{\rule[{n * 0.36:.2f}ex]{{.35em}}{{.4pt}}}}"
       r"\rule{.4pt}{1.55ex}" for n, bar in enumerate("˩˨˧˦˥")},
    **{plain: plain for plain in "æðøŋœçþ"},
    "−": "$-$",
    "ʼ": r"\textquoteright{}",
    "ǃ": "!",
    "ˀ": r"\textsuperscript{\textipa{P}}",
}  # fmt: skip
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030b\u030a\u030c\u0306\u0304\u0307"
"""In the order of tipa's fonts. TeX's own accents cannot stand on those, or on each other."""
_DIACRITICS = {
    **{accent: f"tipaupperaccent{{{n}}}" for n, accent in enumerate(_ACCENTS)},
    "\u030d": "textvbaraccent",
    "\u030f": "textdoublegrave",
    "\u0318": "textadvancing",
    "\u0319": "textretracting",
    "\u031c": "textsublhalfring",
    "\u031d": "textraising",
    "\u031e": "textlowering",
    "\u031f": "textsubplus",
    "\u0320": "textsubbar",
    "\u0323": "d",
    "\u0324": "textsubumlaut",
    "\u0325": "textsubring",
    "\u0327": "c",
    "\u0328": "textpolhook",
    "\u0329": "textsyllabic",
    "\u032a": "textsubbridge",
    "\u032c": "textsubwedge",
    "\u032f": "textsubarch",
    "\u0330": "textsubtilde",
    "\u0331": "textsubbar",
    "\u0334": "textsuperimposetilde",
    "\u0339": "textsubrhalfring",
    "\u033a": "textinvsubbridge",
    "\u033b": "textsubsquare",
    "\u033c": "textseagull",
    "\u033d": "textovercross",
}
_TIES = {"\u0361": "texttoptiebar", "\u035c": "textbottomtiebar"}
_SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}


def stand_in(letter: str) -> str:
    r"""A letter with any diacritics, or two under a tie bar. What tipa lacks is a code point.

    >>> print(stand_in("n̥"), stand_in("t͡ʃ"), stand_in("ʰ"))
    \textsubring{n} \texttoptiebar{t\textipa{S}} \textsuperscript{h}
    """
    if letter.isascii() or letter in _LETTERS:
        return _LETTERS.get(letter, letter)
    for tie, command in _TIES.items():
        if tie in letter[1:]:
            return rf"\{command}{{{''.join(map(stand_in, letter.split(tie)))}}}"
    decomposed = normalize("NFD", letter)
    base, last = decomposed[:-1], decomposed[-1]
    if base and last in _DIACRITICS:
        under = r"\i" if base == "i" and last in _ACCENTS else stand_in(normalize("NFC", base))
        return rf"\{_DIACRITICS[last]}{{{under}}}"
    if base and combining(last):
        return stand_in(base) + stand_in(last)
    if script := _SCRIPTS.get(decomposition(letter).partition(" ")[0]):
        return rf"\{script}{{{''.join(map(stand_in, normalize('NFKC', letter)))}}}"
    return rf"\codepoint{{{ord(letter):04X}}}"
