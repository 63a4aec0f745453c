/* A perfect player against one who errs: play [BOOK] */
#include <stdio.h>
#include <stdlib.h>

#include "hindsolve.h"

static void require(bool worked) {
    if (worked) return;
    fprintf(stderr, "%s: %s\n", hindsolve_last_error_kind(), hindsolve_last_error());
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    HindsolveTable *table = hindsolve_open_book(argc > 1 ? argv[1] : "connect:7x6");
    require(table != NULL);
    char *position = NULL;
    for (int ply = 0;; ply++) {
        const char *now = position ? position : "start";
        char *move = hindsolve_move(table, now, ply % 2 == 0 ? 1.0 : 0.5, 1);
        HindsolveVerdict verdict;
        require(move != NULL && hindsolve_probe(table, now, &verdict));
        const char *values[] = {"loss", "draw", "win"};
        printf("player %d has a %s: %s\n", 1 + ply % 2, values[verdict.value + 1], *move ? move : "the end");
        if (!*move) {
            hindsolve_free(move);
            break;
        }
        char *next = hindsolve_play(table, now, move);
        require(next != NULL);
        hindsolve_free(move);
        hindsolve_free(position);
        position = next;
    }
    hindsolve_free(position);
    hindsolve_close(table);
    return EXIT_SUCCESS;
}
