/* hindsolve: answers from solved games. See docs/c.md.
 *
 * Text is UTF-8 and ends with a zero byte. A function that fails gives NULL or false, and
 * hindsolve_last_error says why. Any number of threads may use a table at once.
 */

#ifndef HINDSOLVE_H
#define HINDSOLVE_H

/* Generated from crates/c/src/lib.rs by `.ci/c header`. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The result of perfect play, for the side to move.
 */
typedef enum HindsolveValue {
  HINDSOLVE_VALUE_LOSS = -1,
  HINDSOLVE_VALUE_DRAW = 0,
  HINDSOLVE_VALUE_WIN = 1,
} HindsolveValue;

/**
 * A solved game, open for questions.
 */
typedef struct HindsolveTable HindsolveTable;

/**
 * What a table says of a position.
 */
typedef struct HindsolveVerdict {
  /**
   * For the side to move.
   */
  enum HindsolveValue value;
  /**
   * In a game with points, the final total of the side to move less its opponent's. Otherwise 0.
   */
  int32_t margin;
  /**
   * Single moves until the end, or -1 for a draw and where the table has no such distances.
   */
  int64_t plies_to_end;
} HindsolveVerdict;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Opens a book that is part of the library: "connect:7x6", "connect:7x7", "connect:8x6" or "hex:6x6".
 */
struct HindsolveTable *hindsolve_open_book(const char *game);

/**
 * Opens a table's folder or packed file.
 */
struct HindsolveTable *hindsolve_open(const char *path);

/**
 * Opens a packed table from a copy of these bytes.
 */
struct HindsolveTable *hindsolve_open_bytes(const uint8_t *bytes, size_t length);

/**
 * The same table, but a search past a book's last ply fails with "time_limit" after this long. Close both.
 */
struct HindsolveTable *hindsolve_with_time_limit(const struct HindsolveTable *table, uint32_t milliseconds);

/**
 * Closes a table that no thread is using. NULL is ignored.
 */
void hindsolve_close(struct HindsolveTable *table);

/**
 * Writes the verdict of a position, which is in the game's notation. "start" is the table's start.
 */
bool hindsolve_probe(const struct HindsolveTable *table, const char *position, struct HindsolveVerdict *verdict);

/**
 * The JSON of `hindsolve query`: the position's verdict, and every move's. Give it to hindsolve_free.
 */
char *hindsolve_query(const struct HindsolveTable *table, const char *position);

/**
 * A best move with the chance `skill`, from 0 to 1, and otherwise any legal one; "" once the game is over. A position
 * and a seed give the same move on every machine. Give it to hindsolve_free.
 */
char *hindsolve_move(const struct HindsolveTable *table, const char *position, double skill, uint64_t seed);

/**
 * The position after a move. Give it to hindsolve_free.
 */
char *hindsolve_play(const struct HindsolveTable *table, const char *position, const char *played);

/**
 * Frees text from hindsolve_query, hindsolve_move or hindsolve_play, whose length is unchanged. NULL is ignored.
 */
void hindsolve_free(char *text);

/**
 * Why this thread's last failed call failed, or "" if none has. It lasts until the thread's next failure.
 */
const char *hindsolve_last_error(void);

/**
 * That failure's kind, as the command line names it, such as "bad_position"; or "internal" for a bug in hindsolve.
 */
const char *hindsolve_last_error_kind(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HINDSOLVE_H */
