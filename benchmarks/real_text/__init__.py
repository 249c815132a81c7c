"""How right a model's timelines are on whole, real notes that it was not trained on."""
