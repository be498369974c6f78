"""The words that models are named with, beyond the catalogue's. English, then German, French and Spanish."""

_TABLES = "dining_table coffee_table side_table console_table"
_CABINETS = "cabinet sideboard nightstand wardrobe"
_LAMPS = "table_lamp floor_lamp"
_OVERHEAD = "ceiling_lamp pendant_lamp"

# The categories that a phrase may mean, the likeliest first; size tells them apart. These outrank the catalogue's.
PIECES = {
    "double_bed single_bed": "bed, bedstead, boxspring, futon, Bett, lit, cama",
    "single_bed": "child bed, junior bed, day bed, Kinderbett, lit enfant, cama infantil",
    "bunk_bed": "bunk bed, mezzanine bed, Stockbett, lit mezzanine",
    "crib": "cradle, bassinet, Wiege, Gitterbett, lit bébé",
    "nightstand": "bed table, bed cabinet, Nachtschrank, Nachtkästchen, mesa de noche, velador, buró",
    "wardrobe": "Garderobenschrank, garde-robe, guardarropa",
    "wardrobe cabinet sideboard": "armoire, armario",
    "dresser nightstand": "drawers, drawer unit, drawer chest, tallboy, chiffonier, Schubladenschrank",
    "dressing_table": "vanity desk, Frisiertisch",
    "desk": "workstation, desk table, study table, computer table, writing table, Sekretär, pupitre",
    "desk dining_table": "office table, Bürotisch, table de bureau, mesa de oficina",
    "office_chair": "gaming chair, computer chair, executive chair, Drehstuhl, Schreibtischstuhl, Chefsessel,"
    "fauteuil de bureau, silla de escritorio",
    "filing_cabinet": "Rollcontainer",
    "sofa": "sectional, divan, chesterfield, sofa bed, futon couch, chaise longue, chaise lounge, canapé-lit,sofá cama",
    "armchair": "wing chair, wingback, club chair, rocking chair, sofa chair, single sofa, Lehnstuhl, Schaukelstuhl,"
    "bergère, mecedora",
    "coffee_table": "sofa table, center table, centre table, tea table, Wohnzimmertisch, table de salon, mesa de café,"
    "mesa baja",
    "side_table nightstand": "table d'appoint, mesita",
    "tv_stand": "tv table, tv console, tv board, television stand, television unit, television table, media cabinet,"
    "entertainment center, entertainment unit, Fernsehtisch, Fernsehbank, mesa tv, TV-Schrank, TV-Möbel, meuble télé,"
    "meuble télévision",
    "tv": "télé, plasma",
    "bookshelf wall_shelf": "shelf, shelves, shelving, Regal, étagère, estantería, estante",
    "bookshelf": "book shelves, book rack, wall unit, Bücherschrank, Regalwand, Schrankwand, librero",
    _CABINETS: "cabinet, cupboard, Schrank, placard, gabinete, alacena",
    f"{_CABINETS} dresser bookshelf": "storage, rangement",
    "cabinet": "hutch, highboard, vaisselier",
    "sideboard cabinet": "shoe cabinet, shoe rack, Schuhschrank, zapatero",
    _TABLES: "table, round table, Tisch, mesa",
    "dining_table": "conference table, bar table, mesa de comedor",
    "dining_chair armchair office_chair": "chair, Stuhl, chaise, silla",
    "stool": "bar chair, chair stool, piano bench, piano stool, Schemel, Barstuhl, chaise de bar, banqueta",
    "ottoman": "puff, bean bag, footrest, hassock, Sitzsack, repose-pieds, reposapiés",
    "bench": "Bank, banquette",
    "piano": "Flügel",
    "toy_box": "blanket box, Truhe, Spielzeugkiste, coffre, baúl",
    "coat_rack": "hall tree, Garderobenständer, Kleiderständer, portemanteau, perchero",
    "bin": "trash, garbage, rubbish, garbage can, waste paper basket, Abfalleimer, Mülltonne, corbeille, basura,"
    "basurero, cubo de basura",
    f"{_LAMPS} {_OVERHEAD}": "lamp, Lampe, Leuchte, luminaire, lámpara",
    "floor_lamp": "floor light, stand lamp, torchiere, Stehleuchte, lampe sur pied",
    "table_lamp": "table light, desk light, night lamp, bed lamp, Tischleuchte, Schreibtischlampe, Nachttischlampe,"
    "lampe de bureau, lampe de chevet, lampe de table, lámpara de mesa, lámpara de escritorio, flexo",
    "pendant_lamp": "hanging lamp, hanging light, Hängeleuchte, Kronleuchter, lámpara colgante",
    _OVERHEAD: "ceiling lamp, ceiling light, light fixture, fluorescent light, Deckenleuchte, lámpara de techo",
    "plant": "flower pot, plant pot, planter, cactus, cacti, succulent, ficus, monstera, fern, palm, yucca, bonsai,"
    "bamboo, orchid, aloe, dracaena, philodendron, pothos, sansevieria, potted tree, Kaktus, Blumentopf, maceta",
    "rug": "floor mat, Fußmatte, Fußabstreifer, Badematte, Läufer, paillasson, tapete, felpudo",
    "monitor": "computer monitor, imac, Bildschirm, ordinateur, ordenador",
    "monitor tv": "screen, écran, pantalla",
    "picture": "picture frame, photo frame, photo, art, canvas, portrait, wall frame, wall picture, Bilderrahmen,"
    "cadre, affiche, pintura",
    "wall_shelf": "wall shelves, étagère murale, repisa, balda",
    "toilet": "water closet, toilet bowl, Klo, retrete, váter",
    "basin toilet": "lavatory",
    "basin": "washstand, vanity unit, vanity cabinet, Waschtisch, vasque, lavamanos",
    "basin dressing_table": "vanity",
    "basin kitchen_unit": "sink cabinet, sink unit",
    "bathtub": "Wanne, tina",
    "shower": "shower enclosure, shower cubicle, Duschkabine, cabine de douche, cabina de ducha",
    "washing_machine": "Trockner, machine à laver, sèche-linge, secadora",
    "towel_rail": "towel bar, towel holder, Handtuchhalter, Handtuchstange, porte-serviette, porte-serviettes,toallero",
    "kitchen_unit": "base cabinet, lower cabinet, upper cabinet, wall cabinet, base unit, kitchen cupboard, counter,"
    "counter top, worktop, island, kitchenette, kitchen bar, kitchen drawers, dishwasher, freezer, cooker, cooktop,"
    "hob, range, hood, range hood, Unterschrank, Oberschrank, Hängeschrank, Küchenschrank, Küchenzeile,"
    "Arbeitsplatte, Kochinsel, Spüle, Backofen, Ofen, Kühltruhe, meuble bas, meuble haut, Geschirrspüler,"
    "Spülmaschine, Gefrierschrank, meuble de cuisine, plan de travail, îlot, évier, réfrigérateur, congélateur,"
    "cuisinière, lave-vaisselle, hotte, mueble de cocina, encimera, fregadero, frigorífico, refrigerador, congelador,"
    "horno, lavavajillas",
    "cabinet kitchen_unit": "tall cabinet, high cabinet, corner cabinet, Hochschrank",
    "fireplace": "fire place, Kaminofen",
}

# Words for a piece that as often mean something else, so its size must fit closely.
AMBIGUOUS = (
    "trunk, chest, bath, kitchen, Küche, cuisine, cocina, screen, art, range, hood, island, Bank, palm, bamboo, canvas"
)

# Pieces that rooms are named after: a 'toilet door' is a door, and a 'wardrobe door' is not.
ROOMS = "kitchen, toilet, wc, lavatory, bath, closet, storage, Küche, Toilette, cuisine, bureau, cocina"

# Pieces that are kitchen units where they stand among some.
FITTED = """
sink, cabinet, cupboard, storage, drawers, tall cabinet, high cabinet, corner cabinet, sink cabinet, sink unit,
Schrank, Hochschrank, placard, gabinete, alacena
"""

# What a piece is made of or dressed with. Alone, these join whatever piece they lie in.
PARTS = """
leg, foot, feet, top, base, frame, body, back, backrest, seat, arm, armrest, headrest, headboard, footboard, slat,
mattress, cushion, pillow, blanket, duvet, quilt, sheet, bedding, cover, cloth, upholstery, drawer, handle, knob,
hinge, lid, shade, bulb, pole, stand, support, caster, wheel, panel, board, plank, rail, leaf, leaves, pot, soil,
stem, tank, tap, faucet, pane, sill, trim, lintel, casing, jamb, part, Bein, Fuß, Platte, Gestell, Rahmen, Lehne,
Sitz, Matratze, Kissen, Polster, Schublade, Griff, Klinke, Schirm, pied, plateau, dossier, assise, accoudoir, matelas,
coussin, oreiller, couette, tiroir, poignée, abat-jour, pata, tablero, respaldo, asiento, cabecero, colchón, cojín,
almohada, manta, cajón, tirador, marco
"""

# Things that are named after the furniture that they go with, or that only sound like furniture.
OTHER_THINGS = """
fan, clock, brush, paper, roll, tissue, holder, dispenser, remote, control, controller, keyboard, mouse, speaker,
cable, cord, wire, plug, socket, outlet, switch, button, phone, laptop, tablet, printer, camera, radio, case, tower,
book, magazine, pen, pencil, organizer, organiser, calendar, pad, tray, cup, mug, bottle, bowl, plate, dish, jar, jug,
vase, pan, kettle, knife, knives, fork, spoon, utensil, tool, scale, timer, blender, mixer, toaster, microwave, maker,
magnet, candle, soap, gel, sponge, towel, robe, curtain, blind, shutter, hanger, hook, bracket, basket, bag, toy,
doll, ball, bat, racket, game, saw, ladder, sign, tree, runner, head, hose, drain, pipe, valve, plunger, riser,
pool table, billiard table, snooker table, table tennis, pong table, football table, foosball table, soccer table,
hockey table, poker table, changing table, picnic table, operating table, massage table, turntable, workbench,
weight bench, bench press, gym bench, exercise bench, workout bench, abdominal bench, wheelchair, highchair,
deck chair, beach chair, flower bed, garden bed, dog bed, cat bed, pet bed, truck bed, water heater, hair dryer,
hand dryer, pressure washer, rice cooker, pressure cooker, slow cooker, microwave oven, toaster oven, power plant,
street lamp, lamp post, wall lamp, wall light, sconce, head lamp, oil lamp, outdoor lamp, garden lamp, camping lamp,
game console, mat, bird bath, hot tub, baby monitor, medicine cabinet, shower door, shower screen, Uhr, Bürste,
Papier, Halter, Ventilator, Fernbedienung, Tastatur, Vorhang, Gardine, Handtuch, Baum, Tischdecke, Tischtennis,
Tischfußball, Billardtisch, Wickeltisch, Werkbank, Fensterbank, Rollstuhl, Liegestuhl, Hochstuhl, Fahrstuhl,
Wandlampe, Wandleuchte, Taschenlampe, Straßenlampe, brosse, horloge, appareil, chaise roulante, coffre-fort,
ventilateur, télécommande, rideau, serviette, arbre, billard, applique, table de billard, table à langer,
table de ping pong, fauteuil roulant, chaise haute, lampe de poche, lampe murale, cepillo, escobilla, papel, reloj,
ventilador, mando, cortina, toalla, árbol, mesa de billar, mesa de ping pong, silla de ruedas, lámpara de pared
"""

BUILDING = """wall, floor, flooring, ground, ceiling, slab, roof, stair, staircase, skirting, baseboard,
Wand, Boden, Fußboden, Dach, Treppe, mur, sol, plafond, toit, escalier, pared, muro, suelo, techo, escalera"""

# With Revit's families, which are named after how they open.
DOORS = """door, doorway, single flush, double flush, single glass, double glass, single panel, double panel, bifold,
int sgl, int dbl, ext sgl, ext dbl, Tür, porte, porte-fenêtre, puerta"""
WINDOWS = "window, casement, sash, double hung, single hung, Fenster, fenêtre, ventana, ventanal"
# These mean an opening only where the name says nothing else: a scan's 'Opening0', Revit's 'M_Fixed'.
BARE_DOORS, BARE_WINDOWS = "opening, Öffnung, Durchgang, ouverture", "fixed"

# What follows one of these is not what the name is about: 'table with lamp'.
LINKS = "with, w, and, on, in, for, under, near, by, mit, und, für, auf, avec, et, sur, pour, con, para, sobre"
# What precedes one of these is: 'lampe de table', 'pied de lit'.
OF = "of, de, du, des, del, d"

SEVERAL = "set, pack, kit, collection, bundle"

# Words that leave a name's meaning as it is.
QUALITIES = """
small, medium, large, big, little, mini, long, short, tall, high, low, wide, narrow, single, double, twin, round,
rounded, square, oval, rectangle, rectangular, corner, left, right, front, side, middle, upper, lower, open, closed,
new, old, modern, classic, vintage, antique, retro, rustic, simple, design, style, decorated, decorative, folding,
sliding, standing, indoor, interior, exterior, wood, wooden, oak, pine, walnut, teak, metal, steel, iron, chrome,
glass, plastic, leather, fabric, velvet, marble, rattan, wicker, white, black, grey, gray, brown, beige, red, green,
blue, yellow, pink, dark, dust, waste, seater, seats, unit, furniture, meuble, mueble, módulo, model, mesh, object,
obj, geo, group, grp, node, copy, instance, final, poly, lod, material, default, component, texture, textured, room,
bedroom, bathroom, living, dining, office, kids, child, children, outdoor, salle de bain, planta baja, planta alta
"""
