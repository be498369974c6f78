"""The parts of all the rules. Every file in rules/ is one, so adding a rule changes nothing here."""

from importlib import import_module
from pkgutil import iter_modules

from .. import rules
from ..rules.base.rule import Rule

_FILES = [module.name for module in iter_modules(rules.__path__) if not module.ispkg]
RULES: tuple[Rule, ...] = tuple(import_module(f".{name}", rules.__name__).RULE for name in _FILES)

CHECKS = tuple(check for rule in RULES for check in rule.checks)
SLOW_CHECKS = tuple(check for rule in RULES for check in rule.slow_checks)
STEPS = tuple(sorted((step for rule in RULES for step in rule.steps), key=lambda step: step.stage))
TASTES = tuple(taste for rule in RULES for taste in rule.tastes)
