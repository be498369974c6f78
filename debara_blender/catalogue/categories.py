"""All there is to know about each category of furniture."""

import difflib
import re

from ..errors import DebaraError
from .traits import Bond, Category, Mount, Stance

BEDS = ("double_bed", "single_bed", "bunk_bed")
SEATS = ("sofa", "armchair")
_CHESTS = ("sideboard", "dresser", "console_table")
_TABLES = ("dining_table", "desk")
_BACKED, _SQUARE = Stance.BACKED, Stance.SQUARE

# fmt: off
_CATEGORIES = (
    Category("double_bed", (1.35, 1.95, 0.7), (2.05, 2.25, 1.3),
             "bed, queen bed, king bed, king size bed, queen size bed",
             importance=10, stance=_BACKED, visited=True,
             bed_sides=2, has_backrest=True,
             foreign="Bett, Doppelbett, lit, lit double, cama, cama doble", family="bed",
             other_forms=(((1.35, 1.95, 0.3), (2.3, 2.4, 0.7)),
                          ((1.5, 2.0, 1.9), (2.1, 2.3, 2.3)))),  # platform, four-poster
    Category("single_bed", (0.85, 1.9, 0.6), (1.25, 2.15, 1.1), "twin bed, kids bed, daybed",
             importance=10, stance=_BACKED, visited=True, in_sets=True,
             bed_sides=1, has_backrest=True,
             foreign="Einzelbett, lit simple, cama individual", family="bed",
             other_forms=(((0.8, 1.8, 0.3), (1.2, 2.1, 0.6)),)),  # with no headboard
    Category("bunk_bed", (0.95, 1.95, 1.5), (1.1, 2.1, 1.85), "bunk, loft bed",
             importance=10, stance=_BACKED, visited=True,
             bed_sides=1,
             foreign="Etagenbett, Hochbett, lit superposé, litera"),
    Category("crib", (1.2, 0.62, 0.85), (1.45, 0.78, 1.0), "cot, baby bed",
             importance=8, stance=_BACKED, clearance=0.5, visited=True,
             foreign="Babybett, berceau, cuna"),
    Category("nightstand", (0.35, 0.32, 0.42), (0.6, 0.46, 0.65),
             "bedside table, bedside, night table, night stand, bedside cabinet",
             importance=5, stance=_SQUARE, bond=Bond.HEAD, partners=BEDS[:2], stand_ins=BEDS[2:],
             in_sets=True,
             foreign="Nachttisch, chevet, table de chevet, table de nuit, mesita de noche, mesilla", family="cabinet"),
    Category("wardrobe", (0.9, 0.55, 1.85), (2.5, 0.65, 2.3), "closet, armoire",
             importance=8, stance=_BACKED, clearance=0.6, visited=True, cornered=True,
             suits_halls=True,
             foreign="Kleiderschrank, penderie, armario, ropero",
             other_forms=(((2.5, 0.55, 2.0), (4.0, 0.7, 2.6)),)),  # fitted
    Category("dresser", (0.7, 0.4, 0.72), (1.6, 0.52, 1.15), "chest of drawers, drawers, commode",
             importance=6, stance=_BACKED, clearance=0.58, visited=True,
             foreign="Kommode, cómoda, cajonera"),
    Category("dressing_table", (0.8, 0.4, 0.72), (1.2, 0.5, 0.78), "vanity table, makeup table",
             importance=5, stance=_BACKED, visited=True,
             foreign="Schminktisch, coiffeuse, tocador",
             other_forms=(((0.8, 0.4, 1.2), (1.3, 0.5, 1.7)),)),  # with its mirror
    Category("desk", (0.95, 0.52, 0.72), (1.8, 0.8, 0.78), "writing desk, computer desk, work table",
             importance=7, stance=_SQUARE, visited=True, in_sets=True,
             worked_at=True, has_top=True,
             foreign="Schreibtisch, bureau, escritorio",
             other_forms=(((1.4, 1.2, 0.72), (2.4, 2.0, 0.8)),
                          ((1.0, 0.55, 1.0), (2.2, 0.85, 1.7)))),  # L-shaped, with a hutch
    Category("office_chair", (0.5, 0.5, 0.85), (0.66, 0.66, 1.15), "desk chair, swivel chair, task chair",
             importance=6, bond=Bond.SEATED, partners=("desk",), stand_ins=("dining_table",),
             tucks_under=_TABLES, in_sets=True,
             has_backrest=True, swivels=True, likes_daylight=True,
             foreign="Bürostuhl, Buerostuhl, chaise de bureau, silla de oficina"),
    Category("filing_cabinet", (0.4, 0.45, 0.6), (0.8, 0.62, 1.35), "file cabinet",
             importance=4, stance=_BACKED, clearance=0.55, visited=True,
             likes_near=("desk",),
             foreign="Aktenschrank, classeur, archivador"),
    Category("sofa", (1.5, 0.82, 0.72), (2.9, 1.05, 0.95), "couch, settee, loveseat",
             importance=10, stance=_SQUARE, clearance=0.28, visited=True,
             is_sofa=True, is_lounge_seat=True, has_backrest=True, in_sections=True,
             foreign="canapé, sofá",
             other_forms=(((2.0, 1.4, 0.7), (3.6, 2.8, 0.95)),)),  # L-shaped
    Category("armchair", (0.68, 0.68, 0.72), (1.0, 0.95, 1.05), "lounge chair, easy chair, recliner",
             importance=6, clearance=0.28, visited=True, in_sets=True,
             is_lounge_seat=True, has_backrest=True, likes_daylight=True,
             foreign="Sessel, fauteuil, sillón, butaca", family="chair"),
    Category("coffee_table", (0.7, 0.48, 0.33), (1.35, 0.8, 0.48), "low table, cocktail table",
             importance=7, stance=_SQUARE, bond=Bond.BEFORE, partners=("sofa",),
             has_top=True,
             foreign="Couchtisch, table basse, mesa de centro", family="table",
             other_forms=(((0.7, 0.7, 0.28), (1.9, 1.2, 0.58)),)),
    Category("side_table", (0.35, 0.35, 0.44), (0.58, 0.58, 0.62), "end table",
             bond=Bond.BESIDE, partners=(*SEATS, *BEDS[:2]), in_sets=True,
             foreign="Beistelltisch, guéridon, mesa auxiliar", family="table"),
    Category("console_table", (0.8, 0.28, 0.74), (1.5, 0.4, 0.85), "console, hall table",
             stance=_BACKED,
             suits_halls=True,
             foreign="Konsole, consola", family="table"),
    Category("tv_stand", (1.0, 0.34, 0.38), (2.25, 0.5, 0.62),
             "tv unit, tv cabinet, tv bench, media console, media unit, television cabinet",
             importance=7, stance=_BACKED, clearance=0.25, bond=Bond.WATCHED, partners=("sofa",),
             foreign="Fernsehschrank, Lowboard, meuble tv, mueble tv",
             other_forms=(((1.2, 0.35, 1.0), (3.0, 0.6, 2.0)),)),  # around its TV
    Category("tv", (0.85, 0.06, 0.52), (1.5, 0.22, 0.85), "television, flat screen",
             importance=5, mount=Mount.WALL, stance=_SQUARE, rests_on=("tv_stand", *_CHESTS, "side_table"),
             hung_at=1.38,
             foreign="Fernseher, télévision, téléviseur, televisor",
             other_forms=(((0.4, 0.3, 0.35), (0.8, 0.55, 0.65)),
                          ((1.5, 0.05, 0.85), (2.0, 0.3, 1.2)))),  # a tube, a large screen
    Category("bookshelf", (0.6, 0.28, 1.1), (1.9, 0.42, 2.15), "bookcase, shelves, shelving unit, shelf",
             importance=5, stance=_BACKED, clearance=0.58, visited=True,
             likes_near=("desk", *SEATS),
             foreign="Regal, Bücherregal, bibliothèque, étagère, estantería, librería", family="shelf",
             other_forms=(((0.4, 0.25, 0.7), (1.8, 0.42, 1.1)),
                          ((1.9, 0.3, 1.5), (4.0, 0.6, 2.7)))),  # low, a whole wall
    Category("cabinet", (0.5, 0.34, 1.2), (1.2, 0.48, 2.0), "cupboard, display cabinet, vitrine",
             importance=4, stance=_BACKED, clearance=0.55, visited=True,
             likes_near=("dining_table",),
             foreign="Schrank, placard, vitrina", family="cabinet",
             other_forms=(((0.4, 0.3, 0.7), (1.0, 0.5, 1.2)),
                          ((0.6, 0.45, 1.2), (1.2, 0.7, 1.8)))),  # low, deep
    Category("dining_table", (0.75, 0.75, 0.72), (2.9, 1.2, 0.78),
             "table, dinner table, kitchen table, round table, meeting table",
             importance=9, stance=_SQUARE, visited=True,
             dined_at=True, has_top=True,
             foreign="Tisch, Esstisch, table à manger, mesa", family="table",
             other_forms=(((0.6, 0.6, 0.72), (1.4, 0.8, 1.1)),
                          ((1.2, 1.2, 0.72), (4.0, 1.6, 0.78)))),  # bar, banquet
    Category("dining_chair", (0.42, 0.43, 0.78), (0.53, 0.56, 1.0), "chair, kitchen chair, side chair",
             importance=6, bond=Bond.SEATED, partners=("dining_table",), stand_ins=("desk",),
             tucks_under=_TABLES, in_sets=True,
             has_backrest=True, likes_daylight=True,
             foreign="Stuhl, chaise, silla", family="chair"),
    Category("sideboard", (1.0, 0.38, 0.68), (2.0, 0.5, 0.92), "buffet, credenza",
             importance=5, stance=_BACKED, clearance=0.58, visited=True,
             likes_near=("dining_table",),
             foreign="Anrichte, bahut, aparador", family="cabinet"),
    Category("stool", (0.32, 0.32, 0.42), (0.44, 0.44, 0.7), "bar stool",
             bond=Bond.SEATED, partners=("dressing_table", "piano"), tucks_under=_TABLES, in_sets=True,
             foreign="Hocker, tabouret, taburete",
             other_forms=(((0.35, 0.35, 0.7), (0.52, 0.55, 1.1)),)),  # at a bar
    Category("ottoman", (0.4, 0.4, 0.36), (0.8, 0.6, 0.46), "pouf, pouffe, footstool", importance=2,
             is_footrest=True,
             foreign="Sitzpuff, puf"),
    Category("bench", (0.9, 0.35, 0.42), (1.4, 0.45, 0.5), "bed bench, window seat", stance=_SQUARE,
             has_backrest=True, likes_daylight=True,
             foreign="Sitzbank, banc, banco",
             other_forms=(((0.9, 0.4, 0.7), (2.0, 0.65, 0.95)),)),  # with a back
    Category("piano", (1.35, 0.45, 0.9), (1.55, 0.64, 1.3), "upright piano",
             importance=6, stance=_BACKED, visited=True,
             has_backrest=True,
             foreign="Klavier",
             other_forms=(((1.4, 1.5, 1.0), (1.6, 2.3, 1.8)),)),  # grand
    Category("toy_box", (0.55, 0.35, 0.35), (0.95, 0.48, 0.55), "toy chest, chest, trunk",
             stance=_BACKED, clearance=0.4),
    Category("coat_rack", (0.38, 0.38, 1.65), (0.5, 0.5, 1.85), "coat stand, hat stand", importance=2,
             suits_halls=True),
    Category("bin", (0.22, 0.22, 0.28), (0.32, 0.32, 0.45), "trash can, trashcan, waste basket, wastebasket",
             importance=1,
             likes_near=("desk", "toilet", "basin"),
             foreign="Mülleimer, Papierkorb, poubelle, papelera",
             other_forms=(((0.3, 0.3, 0.45), (0.5, 0.5, 0.85)),)),
    Category("floor_lamp", (0.3, 0.3, 1.4), (0.5, 0.5, 1.85), "standing lamp, standard lamp",
             see_through=True,
             likes_near=SEATS,
             foreign="Stehlampe, lampadaire, lámpara de pie", family="lamp",
             other_forms=(((0.3, 0.5, 1.4), (0.7, 1.6, 2.2)),)),  # an arc
    Category("plant", (0.3, 0.3, 0.6), (0.6, 0.6, 1.6), "potted plant, house plant, houseplant",
             importance=2, see_through=True,
             likes_daylight=True,
             foreign="Pflanze, plante, planta",
             other_forms=(((0.2, 0.2, 0.35), (0.7, 0.7, 0.6)),
                          ((0.6, 0.6, 0.7), (1.2, 1.2, 2.2)))),
    Category("rug", (0.7, 0.5, 0.01), (3.6, 3.0, 0.02), "carpet, bath mat, doormat",
             importance=2, mount=Mount.FLAT, stance=_SQUARE,
             bond=Bond.UNDER, partners=("sofa", "double_bed", "dining_table"),
             foreign="Teppich, tapis, alfombra",
             other_forms=(((3.0, 2.5, 0.01), (4.5, 3.5, 0.05)),)),
    Category("table_lamp", (0.18, 0.18, 0.32), (0.3, 0.3, 0.55), "lamp, desk lamp, bedside lamp",
             importance=2, rests_on=("nightstand", "side_table", "desk", *_CHESTS), see_through=True,
             in_sets=True,
             foreign="Lampe, Tischlampe, lámpara", family="lamp",
             other_forms=(((0.15, 0.3, 0.35), (0.45, 0.55, 0.8)),)),
    Category("monitor", (0.5, 0.16, 0.38), (0.7, 0.22, 0.5), "computer screen, computer",
             importance=2, rests_on=("desk",), in_sets=True),
    Category("pendant_lamp", (0.25, 0.25, 0.3), (0.6, 0.6, 1.9), "pendant, pendant light, chandelier",
             importance=2, mount=Mount.CEILING, bond=Bond.ABOVE, partners=("dining_table",),
             see_through=True, in_sets=True,
             foreign="Hängelampe, Pendelleuchte, suspension, lustre",
             other_forms=(((0.6, 0.15, 0.5), (1.3, 1.2, 1.7)),)),
    Category("ceiling_lamp", (0.3, 0.3, 0.08), (0.6, 0.6, 0.2), "ceiling light, ceiling fan",
             importance=2, mount=Mount.CEILING, see_through=True,
             foreign="Deckenlampe, plafonnier, plafón",
             other_forms=(((0.6, 0.12, 0.06), (1.3, 1.3, 0.45)),)),  # a tube, a fan
    Category("picture", (0.4, 0.03, 0.4), (1.3, 0.04, 0.85), "painting, poster, wall art, artwork",
             importance=1, mount=Mount.WALL, stance=_BACKED,
             hangs_over=("sofa", *BEDS[:2], *_CHESTS, "fireplace", "desk", "piano"),
             foreign="Bild, Gemälde, tableau, cuadro",
             other_forms=(((0.2, 0.02, 0.2), (0.45, 0.12, 0.5)),
                          ((0.7, 0.03, 0.85), (1.8, 0.08, 1.4)))),
    Category("mirror", (0.45, 0.03, 0.55), (0.9, 0.04, 0.9), "wall mirror",
             importance=2, mount=Mount.WALL, stance=_BACKED,
             hangs_over=("basin", "dressing_table", "dresser", "console_table"),
             foreign="Spiegel, miroir, espejo",
             other_forms=(((0.4, 0.03, 0.9), (1.6, 0.1, 1.8)),)),
    Category("wall_shelf", (0.6, 0.18, 0.04), (1.2, 0.26, 0.3), "floating shelf",
             importance=1, mount=Mount.WALL, stance=_BACKED,
             hangs_over=("desk", *BEDS),
             foreign="Wandregal", family="shelf",
             other_forms=(((0.5, 0.18, 0.3), (1.4, 0.35, 0.6)),)),  # with things on it
    Category("toilet", (0.36, 0.54, 0.42), (0.44, 0.72, 0.82), "wc, lavatory",
             importance=10, stance=_BACKED, clearance=0.5, elbow_room=0.14, visited=True,
             plumbed=True, sanitary=True, has_backrest=True,
             foreign="Toilette, inodoro",
             other_forms=(((0.35, 0.5, 0.3), (0.42, 0.6, 0.45)),)),  # hung on the wall
    Category("basin", (0.45, 0.36, 0.82), (1.2, 0.52, 0.9), "sink, washbasin, bathroom sink, vanity",
             importance=9, stance=_BACKED, clearance=0.55, visited=True, in_sets=True,
             plumbed=True, has_backrest=True,
             foreign="Waschbecken, lavabo",
             other_forms=(((0.45, 0.35, 0.2), (1.2, 0.6, 0.55)),
                          ((0.6, 0.4, 1.6), (1.8, 0.65, 2.2)))),  # hung, with its mirror
    Category("bathtub", (1.5, 0.7, 0.52), (1.85, 0.82, 0.62), "bath, tub",
             importance=8, stance=_BACKED, visited=True, cornered=True,
             plumbed=True, sanitary=True,
             foreign="Badewanne, baignoire, bañera",
             other_forms=(((1.3, 0.8, 0.55), (1.9, 1.6, 0.9)),)),  # for a corner, or with its taps
    Category("shower", (0.78, 0.78, 1.9), (1.3, 0.95, 2.1), "shower cabin, shower stall",
             importance=8, stance=_BACKED, clearance=0.45, visited=True, cornered=True,
             plumbed=True, sanitary=True,
             foreign="Dusche, douche, ducha"),
    Category("washing_machine", (0.6, 0.55, 0.84), (0.62, 0.64, 0.86), "washer, dryer",
             importance=4, stance=_BACKED, clearance=0.55, visited=True,
             plumbed=True,
             foreign="Waschmaschine, lave-linge, lavadora",
             other_forms=(((0.6, 0.55, 1.65), (0.7, 0.7, 1.9)),)),  # stacked
    Category("towel_rail", (0.45, 0.05, 0.5), (0.7, 0.06, 0.9), "towel rack",
             importance=1, mount=Mount.WALL, stance=_BACKED,
             plumbed=True, hung_at=1.35,
             other_forms=(((0.4, 0.06, 0.05), (0.8, 0.15, 0.5)),)),
    Category("kitchen_unit", (0.6, 0.6, 0.88), (3.6, 0.66, 2.2),
             "kitchen, kitchen cabinet, kitchen counter, kitchen island, kitchen sink,"
             "fridge, refrigerator, stove, oven",
             stance=_BACKED, clearance=0.85, visited=True, fixture=True,
             is_kitchen=True, has_top=True,
             foreign="Küche, Kühlschrank, Herd, cuisine, frigo, cocina, nevera",
             other_forms=(((0.3, 0.3, 0.35), (3.6, 0.65, 1.0)),
                          ((0.8, 0.7, 0.85), (4.5, 3.0, 2.3)))),  # hung or built in; an island or a corner
    Category("radiator", (0.5, 0.08, 0.45), (1.6, 0.14, 0.7), "heater",
             stance=_BACKED, clearance=0.15, fixture=True,
             suits_halls=True,
             foreign="Heizkörper, Heizung, radiateur, radiador",
             other_forms=(((0.4, 0.06, 0.7), (0.7, 0.15, 1.8)),
                          ((1.6, 0.08, 0.3), (2.6, 0.25, 0.9)))),
    Category("fireplace", (0.9, 0.3, 1.0), (1.7, 0.6, 1.3), "hearth, wood stove",
             stance=_BACKED, clearance=0.8, fixture=True,
             focal=True,
             foreign="Kamin, cheminée, chimenea",
             other_forms=(((0.5, 0.4, 0.7), (2.0, 0.8, 2.7)),)),  # a stove, or with its breast
    Category("obstacle", (0.2, 0.2, 0.3), (1.4, 1.0, 2.2), fixture=True,
             is_unknown=True, suits_halls=True),
)
# fmt: on

CATALOGUE = {category.name: category for category in _CATEGORIES}
OBSTACLE, KITCHEN_UNIT = CATALOGUE["obstacle"], CATALOGUE["kitchen_unit"]


def chair_for(table: Category) -> Category:
    """The seat that goes with a piece that has chairs."""
    return next(kind for kind in CATALOGUE.values() if kind.bond is Bond.SEATED and table.name in kind.partners)


def name_key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


BY_NAME_KEY = {name_key(name): category for category in _CATEGORIES for name in category.names}


def find_category(name: str) -> Category:
    """The category with this name or synonym, in any case and spacing."""
    if category := BY_NAME_KEY.get(name_key(name)):
        return category
    if close := difflib.get_close_matches(name_key(name), BY_NAME_KEY, n=1, cutoff=0.75):
        raise DebaraError(f"Unknown category {name!r}. Did you mean {BY_NAME_KEY[close[0]].name!r}?")
    raise DebaraError(f"Unknown category {name!r}. Use one of: {', '.join(CATALOGUE)}")
