"""Tell a review's language."""

import re

from aspectlex.text.wordlists import words

UNSUPPORTED = "other"

_SAMPLE = 400
_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA_OR_HANGUL = re.compile(r"[\u3041-\u3096\u30a1-\u30fa\uac00-\ud7a3]")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff]")
_LATIN_WORD = re.compile(r"[a-z\u00df-\u024f\u1e00-\u1eff]+")
_ENGLISH = words("""
    the and is it this was of to for with not but very i my you that are have had they we at be on its good great
    love best nice works like what so really would just bad poor product""")
_SURELY_ENGLISH = (" the ", " and ", " it ", " is ", " to ", " this ", " was ", " for ", " of ", " with ")
# Common words of Spanish, Portuguese, French, Italian, German, Dutch and Indonesian that English does not share.
_FOREIGN = words("""
    el los las es muy que pero para por una lo del bueno buena buen producto excelente y más está todo gracias bien
    não muito uma com bom ótimo produto é mas le les est très une pas pour avec je c'est bon produit et il molto che
    di ottimo prodotto sono non per questo der das ist und nicht sehr ein eine mit ich zu gut auch het een niet zeer
    goed yang dan tidak sangat bagus de la en un se su mi
    malo mala mal buenos buenas malos malas perfecto perfecta genial bonito bonita hermoso hermosa encanta encanto
    gusta gusto funciona funciono sirve sirvio llego vino recomendado recomendada recomendable recomiendo calidad
    precio compra compre rapido rapida lento lenta caro cara barato barata roto rota pesimo pesima peor mejor nada
    nunca mucho mucha poco demasiado esta este esto eso estoy fue tiene tengo como cuando porque tambien cumple
    espectacular increible maravilloso fantastico estupendo correcto defectuoso basura estafa servicio comida
    entrega envio pedido pantalla bateria sonido tamaño talla satisfecho satisfecha contento contenta encantado
    encantada decepcionado decepcionante delicioso deliciosa comodo comoda facil buenisimo malisimo tiempo dinero""")
_UNMARKED = str.maketrans("áéíóú", "aeiou")
_SPANISH_MARK = re.compile(r"[¿¡]\w|[a-z](?:ó|ción|ísim[oa])\b")


def language_of(text: str) -> str:
    """ "en", "zh" or `UNSUPPORTED`. Latin script is English unless other languages' words outnumber its own."""
    sample = text[:_SAMPLE].lower()
    if sample.isascii() and sum(map(sample.__contains__, _SURELY_ENGLISH)) >= 4:
        return "en"
    latin = _LATIN_WORD.findall(sample)
    if not text.isascii():
        han = len(_HAN.findall(sample))
        if 4 * len(_KANA_OR_HANGUL.findall(sample)) > han + len(latin):
            return UNSUPPORTED
        if han and 2 * han >= len(latin):
            return "zh"
        if len(_OTHER_SCRIPT.findall(sample)) > 3 * len(latin) + 2:
            return UNSUPPORTED
    foreign = len(_FOREIGN.intersection(latin))
    if not sample.isascii():
        marked = {word.translate(_UNMARKED) for word in latin if word not in _FOREIGN}
        foreign += len(_FOREIGN & marked) + bool(_SPANISH_MARK.search(sample))
    return UNSUPPORTED if foreign > len(_ENGLISH.intersection(latin)) and 5 * foreign >= min(len(latin), 15) else "en"
