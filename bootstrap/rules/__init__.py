"""One matcher for the rule language, the actions of rules, and the learners that write them."""
