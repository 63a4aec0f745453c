/* The library as C sees it. It runs in a folder that holds the tables that .ci/c makes, and prints the JSON of each
 * query, which must be the command line's. */
#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hindsolve.h"

#define CHECK(condition) check((condition), __LINE__)
#define FAILS(call, kind, cause) CHECK(!(call) && failed_with((kind), (cause)))

static void check(bool holds, int line) {
    if (holds) return;
    fprintf(stderr, "api.c:%d failed; the last error is: %s\n", line, hindsolve_last_error());
    _Exit(EXIT_FAILURE);
}

static bool failed_with(const char *kind, const char *cause) {
    return strcmp(hindsolve_last_error_kind(), kind) == 0 && strstr(hindsolve_last_error(), cause);
}

/* Frees the text. */
static bool is(char *text, const char *expected) {
    bool equal = text && strcmp(text, expected) == 0;
    hindsolve_free(text);
    return equal;
}

static bool says(const HindsolveTable *table, const char *position, HindsolveValue value, int64_t plies) {
    HindsolveVerdict verdict;
    return hindsolve_probe(table, position, &verdict) && verdict.value == value && verdict.plies_to_end == plies;
}

static void print_query(const HindsolveTable *table, const char *position) {
    char *json = hindsolve_query(table, position);
    CHECK(json != NULL);
    puts(json);
    hindsolve_free(json);
}

static size_t read_file(const char *path, uint8_t *bytes, size_t room) {
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    size_t length = fread(bytes, 1, room, file);
    CHECK(fclose(file) == 0 && length < room);
    return length;
}

/* The values are those that Allis, Allen and Tromp published. */
static void books_answer_by_name(const HindsolveTable *four) {
    CHECK(says(four, "start", HINDSOLVE_VALUE_WIN, 41));
    CHECK(says(four, "3", HINDSOLVE_VALUE_DRAW, -1));
    CHECK(says(four, "1212121", HINDSOLVE_VALUE_LOSS, 0));
    print_query(four, "4453");
    const char *games[] = {"connect:7x7", "connect:8x6", "hex:6x6"};
    const HindsolveValue values[] = {HINDSOLVE_VALUE_DRAW, HINDSOLVE_VALUE_LOSS, HINDSOLVE_VALUE_WIN};
    for (int at = 0; at < 3; at++) {
        HindsolveTable *book = hindsolve_open_book(games[at]);
        CHECK(says(book, "", values[at], -1));
        hindsolve_close(book);
    }
    FAILS(hindsolve_open_book("connect:9x9"), "unfinished", "no book of connect:9x9");
    FAILS(hindsolve_open_book("conect:7x6"), "bad_game", "conect");
}

static void moves_follow_the_skill(const HindsolveTable *four) {
    int centres = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        CHECK(is(hindsolve_move(four, "start", 1, seed), "4"));
        char *any = hindsolve_move(four, "start", 0, seed);
        CHECK(any && is(hindsolve_move(four, "start", 0, seed), any));
        centres += is(any, "4");
    }
    CHECK(centres < 10);
    CHECK(is(hindsolve_move(four, "1212121", 1, 0), ""));
    CHECK(is(hindsolve_play(four, "start", "4"), "......./......./......./......./......./...x..."));
    FAILS(hindsolve_play(four, "444444", "4"), "bad_position", "not a legal move");
    FAILS(hindsolve_move(four, "start", 1.5, 0), "bad_request", "1.5");
    FAILS(hindsolve_move(four, "start", NAN, 0), "bad_request", "NaN");
}

static void a_search_keeps_to_its_limit(void) {
    HindsolveTable *book = hindsolve_open_book("connect:8x6"), *hurried = hindsolve_with_time_limit(book, 0);
    hindsolve_close(book);
    FAILS(hindsolve_query(hurried, "11882277118827"), "time_limit", "");
    CHECK(says(hurried, "start", HINDSOLVE_VALUE_LOSS, -1));
    hindsolve_close(hurried);
}

static void folders_packs_and_bytes_answer(void) {
    static uint8_t bytes[1 << 20];
    size_t length = read_file("kalah.hspack", bytes, sizeof bytes);
    HindsolveTable *tables[] = {
        hindsolve_open("kalah.hs"), hindsolve_open("kalah.hspack"), hindsolve_open_bytes(bytes, length)};
    memset(bytes, 0, length);
    for (int at = 0; at < 3; at++) {
        HindsolveVerdict verdict;
        CHECK(hindsolve_probe(tables[at], "start", &verdict));
        printf("%d\n", (int)verdict.margin);
        print_query(tables[at], "start");
        hindsolve_close(tables[at]);
    }
}

static void damage_is_an_error_and_never_a_value(void) {
    static uint8_t bytes[1 << 20];
    size_t length = read_file("kalah.hspack", bytes, sizeof bytes);
    FAILS(hindsolve_open("missing.hspack"), "bad_request", "missing.hspack");
    FAILS(hindsolve_open_bytes(bytes, length - 1), "damaged", "the buffer");
    FAILS(hindsolve_open_bytes(bytes, 0), "bad_request", "the buffer is neither");
    FAILS(hindsolve_open_bytes(bytes, SIZE_MAX), "bad_request", "length");

    HindsolveTable *cut = hindsolve_open("doomed.hspack"), *sound = hindsolve_open("kalah.hspack");
    CHECK(cut && truncate("doomed.hspack", 0) == 0);
    FAILS(hindsolve_query(cut, "start"), "damaged", "doomed.hspack");

    /* A changed byte that the answer does not rest on may pass. */
    char *right = hindsolve_query(sound, "start");
    int refused_queries = 0;
    for (size_t at = 100; at < length; at += 97) {
        bytes[at] ^= 1;
        HindsolveTable *changed = hindsolve_open_bytes(bytes, length);
        char *answer = changed ? hindsolve_query(changed, "start") : NULL;
        refused_queries += changed && !answer;
        CHECK(answer ? is(answer, right) : failed_with("damaged", "the buffer"));
        hindsolve_close(changed);
        bytes[at] ^= 1;
    }
    CHECK(refused_queries > 0);
    hindsolve_free(right);
    hindsolve_close(sound);
    hindsolve_close(cut);
}

static void null_and_bad_text_are_errors(const HindsolveTable *four) {
    HindsolveVerdict verdict;
    const char *texts[] = {NULL, "4\xff"}, *causes[] = {"is a null pointer", "is not UTF-8"};
    for (int at = 0; at < 2; at++) {
        FAILS(hindsolve_open_book(texts[at]), "bad_request", causes[at]);
        FAILS(hindsolve_open(texts[at]), "bad_request", causes[at]);
        FAILS(hindsolve_probe(four, texts[at], &verdict), "bad_request", causes[at]);
        FAILS(hindsolve_query(four, texts[at]), "bad_request", causes[at]);
        FAILS(hindsolve_move(four, texts[at], 1, 0), "bad_request", causes[at]);
        FAILS(hindsolve_play(four, texts[at], "4"), "bad_request", causes[at]);
        FAILS(hindsolve_play(four, "4", texts[at]), "bad_request", causes[at]);
    }
    FAILS(hindsolve_open_bytes(NULL, 0), "bad_request", "the buffer is a null");
    FAILS(hindsolve_with_time_limit(NULL, 1), "bad_request", "the table is a null");
    FAILS(hindsolve_probe(four, "4", NULL), "bad_request", "the verdict is a null");
    FAILS(hindsolve_probe(NULL, "4", &verdict), "bad_request", "the table is a null");
    FAILS(hindsolve_query(NULL, "4"), "bad_request", "the table is a null");
    FAILS(hindsolve_move(NULL, "4", 1, 0), "bad_request", "the table is a null");
    FAILS(hindsolve_play(NULL, "4", "4"), "bad_request", "the table is a null");
    hindsolve_close(NULL);
    hindsolve_free(NULL);
}

static void *fail_on_another_thread(void *four) {
    CHECK(strcmp(hindsolve_last_error(), "") == 0 && says(four, "4", HINDSOLVE_VALUE_LOSS, 40));
    FAILS(hindsolve_query(four, "8"), "bad_position", "8");
    return NULL;
}

static void each_thread_has_its_own_error(HindsolveTable *four) {
    pthread_t other;
    CHECK(!hindsolve_open(NULL) && pthread_create(&other, NULL, fail_on_another_thread, four) == 0);
    CHECK(says(four, "4", HINDSOLVE_VALUE_LOSS, 40));
    CHECK(pthread_join(other, NULL) == 0 && failed_with("bad_request", "the path is a null"));
}

static void fail_while_exiting(void) {
    CHECK(!hindsolve_open(NULL) && hindsolve_last_error());
}

int main(void) {
    HindsolveTable *four = hindsolve_open_book("connect:7x6");
    CHECK(four && atexit(fail_while_exiting) == 0);
    books_answer_by_name(four);
    moves_follow_the_skill(four);
    a_search_keeps_to_its_limit();
    folders_packs_and_bytes_answer();
    damage_is_an_error_and_never_a_value();
    null_and_bad_text_are_errors(four);
    each_thread_has_its_own_error(four);
    hindsolve_close(four);
    return EXIT_SUCCESS;
}
