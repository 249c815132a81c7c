from tdg_spark.text.spacing import normalise_whitespace


def test_odd_spaces_and_their_entities_are_blanked_at_equal_length():
    text = "a\u00a0b&nbsp;c&#160;d&#xA0;e&amp;nbsp;f\rg&lt;"
    plain = normalise_whitespace(text)
    assert len(plain) == len(text)
    assert plain.split() == [*"abcdef", "g&lt;"]
