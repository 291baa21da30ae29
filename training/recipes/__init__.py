"""Recipes that train and export the models. They run in the training environment, which has torch."""
