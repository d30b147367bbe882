/* Passes quickly over the tokens of two texts that are equal, or surely within a tolerance.
 *
 * This only ever says "these match". At any difference or doubt it stops, and the comparison in
 * Python, which is the definition, decides. native_tokens.py declares these structures too.
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct text {
    const char *start, *end;
};

struct rules {
    double absolute, relative; /* Both are 0 if there is no tolerance. */
    int exact_integers;        /* An integer in the answer must be met exactly. */
    int same_spacing;          /* The whitespace between tokens must be the same too. */
};

enum { MOST_DIGITS = 18, LARGEST_EXPONENT = 200 };

/* More than the relative error that `parse_number` and a subtraction can add up to. */
static const double ROUNDING = 1e-13;

static int is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static int is_digit(char c) { return c >= '0' && c <= '9'; }
static double magnitude(double x) { return x < 0 ? -x : x; }

static int are_equal(struct text a, struct text b) {
    return a.end - a.start == b.end - b.start && !memcmp(a.start, b.start, (size_t)(a.end - a.start));
}

static double power_of_ten(int exponent) {
    double power = 1, square = 10;
    for (; exponent; exponent >>= 1, square *= square)
        if (exponent & 1) power *= square;
    return power;
}

/* Reads a plain decimal such as -12.5, to about 15 digits. A token in any other form, as with an
 * exponent, fails. Whitespace follows the token, so no loop needs to test for the end. */
static int parse_number(struct text token, double *value) {
    const char *at = token.start + (*token.start == '-' || *token.start == '+');
    uint64_t digits = 0;
    int significant = 0, exponent = 0, has_digit = 0, has_point = 0;
    for (; is_digit(*at) || (*at == '.' && !has_point); at++) {
        if (*at == '.') {
            has_point = 1;
            continue;
        }
        has_digit = 1;
        if (significant < MOST_DIGITS) {
            digits = digits * 10 + (uint64_t)(*at - '0');
            significant += digits != 0;
            exponent -= has_point;
        } else {
            exponent += !has_point;
        }
        if (exponent < -LARGEST_EXPONENT || exponent > LARGEST_EXPONENT) return 0;
    }
    if (!has_digit || at != token.end) return 0;
    double size = exponent < 0 ? (double)digits / power_of_ten(-exponent)
                               : (double)digits * power_of_ten(exponent);
    *value = *token.start == '-' ? -size : size;
    return 1;
}

static int are_surely_close(struct text expected, struct text actual, const struct rules *rules) {
    double wanted, given;
    if (!parse_number(expected, &wanted) || !parse_number(actual, &given)) return 0;
    size_t length = (size_t)(expected.end - expected.start);
    if (rules->exact_integers && !memchr(expected.start, '.', length)) return 0;
    double relative = rules->relative * magnitude(wanted);
    double allowed = relative > rules->absolute ? relative : rules->absolute;
    double doubt = ROUNDING * (magnitude(wanted) + magnitude(given) + allowed);
    return magnitude(wanted - given) + doubt < allowed;
}

/* Returns how many of the first `most` bytes two texts share. */
static ptrdiff_t common_length(const char *a, const char *b, ptrdiff_t most) {
    enum { STEP = 8 }; /* The compiler turns a memcmp of this size into one instruction. */
    ptrdiff_t length = 0;
    while (length + STEP <= most && !memcmp(a + length, b + length, STEP)) length += STEP;
    while (length < most && a[length] == b[length]) length++;
    return length;
}

/* Passes over the start that both texts share, up to the end of the last whole token in it. */
static void skip_common_start(struct text *a, struct text *b) {
    ptrdiff_t most = a->end - a->start < b->end - b->start ? a->end - a->start : b->end - b->start;
    ptrdiff_t length = common_length(a->start, b->start, most);
    int both_end_a_token = length < most && is_space(a->start[length]) && is_space(b->start[length]);
    while (!both_end_a_token && length > 0 && !is_space(a->start[length - 1])) length--;
    while (length > 0 && is_space(a->start[length - 1])) length--;
    a->start += length;
    b->start += length;
}

/* Finds the next gap and token. Returns 0 unless whitespace shows that the token is complete. */
static int next_token(struct text text, struct text *gap, struct text *token) {
    const char *at = text.start;
    while (at < text.end && is_space(*at)) at++;
    *gap = (struct text){text.start, at};
    while (at < text.end && !is_space(*at)) at++;
    *token = (struct text){gap->end, at};
    return at < text.end;
}

/* Moves the start of both texts past their matching tokens. Returns 1 if one of them then has no
 * whole token left, and 0 if their next tokens may not match. */
int skip_matching_tokens(struct text *expected, struct text *actual, const struct rules *rules) {
    for (;;) {
        skip_common_start(expected, actual);
        struct text wanted_gap, wanted, given_gap, given;
        if (!next_token(*expected, &wanted_gap, &wanted)) return 1;
        if (!next_token(*actual, &given_gap, &given)) return 1;
        if (rules->same_spacing && !are_equal(wanted_gap, given_gap)) return 0;
        if (!are_equal(wanted, given) && !are_surely_close(wanted, given, rules)) return 0;
        expected->start = wanted.end;
        actual->start = given.end;
    }
}
