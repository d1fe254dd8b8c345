"""Why a model gave the labels that it gave."""
