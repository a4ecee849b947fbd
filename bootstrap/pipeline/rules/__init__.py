"""Where rules meet the model: learned rules replace the tagger, the user's beat both, and judgments beat all."""

from bootstrap.pipeline.rules.model import Ruled, RuleModel
from bootstrap.pipeline.rules.teaching import learn_rules, other_methods, rule_model
from bootstrap.pipeline.rules.templates import with_rules

__all__ = ["RuleModel", "Ruled", "learn_rules", "other_methods", "rule_model", "with_rules"]
