"""Cross-validation, measures of accuracy, learning of rule weights, and plots."""
