/* Escaping, and numbers as people read them. */
#include "base/text.h"
#include "render/core/figure.h"
#include "tests/support/support.h"

#include <movegas/render.h>

static const char *escaped(const char *text, escaping style) {
    buffer out = {0};
    text_escape(&out, text, style);
    const char *kept = test_format("%s", buffer_string(&out));
    buffer_free(&out);
    return kept;
}

static const char *csv(const char *text) {
    buffer out = {0};
    text_csv(&out, text);
    const char *kept = test_format("%s", buffer_string(&out));
    buffer_free(&out);
    return kept;
}

static void controls_and_stray_bytes_are_spelt_out(void **state) {
    (void)state;
    assert_string_equal(escaped("a\x1b[0m\n\x7f", ESCAPE_PLAIN), "a\\x1b[0m\\x0a\\x7f");
    assert_string_equal(escaped("é€😀", ESCAPE_PLAIN), "é€😀");
    assert_string_equal(escaped("\xc2\x9b", ESCAPE_PLAIN), "\\u{9b}");
    /* Too long a form, a surrogate, and a cut character. */
    assert_string_equal(escaped("\xc0\xbc", ESCAPE_UTF8), "\\xc0\\xbc");
    assert_string_equal(escaped("\xed\xa0\x80", ESCAPE_UTF8), "\\xed\\xa0\\x80");
    assert_string_equal(escaped("\xe2\x82", ESCAPE_UTF8), "\\xe2\\x82");
    assert_string_equal(escaped("\x1b\t", ESCAPE_UTF8), "\x1b\t");

    char *text = mg_terminal_text("one\ntwo\r");
    assert_string_equal(text, "one\ntwo\\x0d");
    mg_free(text);
}

static void each_format_escapes_what_it_would_read(void **state) {
    (void)state;
    assert_string_equal(escaped("]]><a b='\"'>&\xef\xbf\xbf", ESCAPE_XML),
                        "]]&gt;&lt;a b=&#39;&quot;&#39;&gt;&amp;\\u{ffff}");
    assert_string_equal(escaped("a;b\n", ESCAPE_FOLDED), "a\\x3bb\\x0a");
    assert_string_equal(escaped("a|b\\|`", ESCAPE_MARKDOWN), "a\\|b\\\\x7c\\x60");
    assert_string_equal(csv("plain"), "plain");
    assert_string_equal(csv("a,\"b\""), "\"a,\"\"b\"\"\"");
    assert_string_equal(csv("=1+1"), "'=1+1");
    assert_string_equal(csv("\t@x"), "'    @x");
}

static void width_counts_columns(void **state) {
    (void)state;
    assert_int_equal(text_width("aé漢"), 4);
    assert_int_equal(text_fit("aé漢", 3), 3);
    assert_int_equal(text_fit("aé漢", 4), 6);
}

static void figures_are_exact(void **state) {
    (void)state;
    assert_string_equal(figure_count(0).text, "0");
    assert_string_equal(figure_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(figure_change(-1000).text, "-1,000");
    assert_string_equal(figure_change(999).text, "+999");
    assert_string_equal(figure_gas(6030623, 1000000).text, "6.030623");
    assert_string_equal(figure_gas(2760000, 1000000).text, "2.76");
    assert_string_equal(figure_gas(100000000, 1000000).text, "100");
    assert_string_equal(figure_octas(money_millionths((mg_money){-1, 750000})).text, "-0.25");
    assert_string_equal(figure_octas(2200).text, "0.002");
    assert_string_equal(figure_apt(octas_millionths(43680)).text, "0.00043680");
    assert_string_equal(figure_share(2, 3).text, "66.7%");
    assert_string_equal(figure_share(1, 100000).text, "<0.1%");
    assert_string_equal(figure_share(0, 0).text, "0%");
    assert_string_equal(figure_growth(200, 150).text, "-25.00%");
    assert_string_equal(figure_growth(900000000, 900000220).text, "+0.00002%");
    assert_string_equal(figure_growth(0, 1).text, "new");
}

static const char *fiat(const char *text, int64_t octas) {
    price apt;
    mg_error error = {0};
    assert_ok(price_parse(text, &apt, &error), error);
    return test_format("%s", figure_fiat(octas_millionths(octas), &apt).text);
}

static void prices_keep_their_currency(void **state) {
    (void)state;
    assert_string_equal(fiat("4.25", 100000000), "$4.25");
    assert_string_equal(fiat("€4", 700), "€0.0000280");
    assert_string_equal(fiat("3.90 EUR", -200000000), "-7.80 EUR");
    assert_string_equal(fiat("9999999", INT64_MAX), "$922,337,111,451,757,212.15");

    static const char *const BAD[] = {"", "free", "-1", "4,25", "1e3", "1.2.3", "10000000", "<b>1"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        price apt;
        mg_error error = {0};
        assert_false(price_parse(BAD[i], &apt, &error));
        assert_contains(error.message, "is not a price of APT");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_and_stray_bytes_are_spelt_out),
        cmocka_unit_test(each_format_escapes_what_it_would_read),
        cmocka_unit_test(width_counts_columns),
        cmocka_unit_test(figures_are_exact),
        cmocka_unit_test(prices_keep_their_currency),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
