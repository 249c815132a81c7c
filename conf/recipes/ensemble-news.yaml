# The most accurate parser for tdg-news. First train each member, such as models/tuned, from its
# recipe, such as onepass-news-tuned.yaml.
parser: ensemble
name: ensemble-news
members: [models/tuned, models/deberta, models/large, models/frozen-large]
