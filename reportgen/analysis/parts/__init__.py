"""The same measures on parts of the rows, such as groups, folds, periods and a test set, and how the parts differ."""
