"""Classes of English words that several rules use, as patterns."""

from wamp_py.language import english

RELATIVES = "|".join(sorted(english.RELATIVES))
DIETS = r"vegetarian|vegan|pesc[ae]tarian|plant-based"
JOBS = r"""(?:engin|programm|develop|design|manag|lawy|teach|driv|writ|research|plumb|farm)e+r
    |\w+(?:olog|ap|ac|ent|nal|aly)i?st|\w+(?:ic|ar)ian(?<!tarian)|nurse|doctor|chef|student|professor
    |pilot|editor|carpenter|accountant|consultant|architect|paramedic|midwife|vet|barista|dev"""
CONDITIONS = r"""allerg(?:y|ies)|intolerance|diabetes|asthma|adhd|ocd|ptsd|ibs|autism|epilepsy
    |eczema|migraines|disease|disorder|syndrome|\w+(?:ritis|exia|algia)|blood pressure
    |cholesterol"""
AFFECTED = r"""allergic|intolerant|diabetic|asthmatic|c[oe]+liac|pregnant|diagnosed|autistic
    |dyslexic|deaf|blind|colou?r[ -]?blind"""
# What people "move to" without moving house.
NOT_PLACES = r"""linux|ubuntu|windows|mac(?:os)?|android|ios|iphone|python|typescript|rust|go|node
    |react|(?:neo)?vim|postgres|aws|azure|the (?:cloud|next)|management|sales|marketing|nights?
    |(?:part|full)[ -]time"""

ADVERBS = r"""really|also|just|still|currently|actually|recently|finally|now|already|mostly|mainly
    |absolutely|originally|severely|very|quite|pretty|kind of|a bit|totally|generally"""
PAST = "|".join(
    [
        r"\w{2,}[^e\W]ed|quit|left|had",
        *(form for form in english.IRREGULAR_VERBS if form[-1] != "s"),
    ]
)
DETERMINERS = r"an?|the|my|our|two|three|four|five|\d+"
PREPOSITIONS = r"to|from|in|into|at|as|on|off|for|with|near|of|by|about|since|after|up|out"
