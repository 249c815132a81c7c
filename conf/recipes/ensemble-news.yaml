# The most accurate parser for tdg-news. First train each member from the recipe of its name.
parser: ensemble
name: ensemble-news
members: [models/onepass-news, models/onepass-news-deberta, models/onepass-news-frozen-large]
