#include "rates.c"
#include <stdio.h>

#define MAX_LINES 16
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum speed { SLOW, EXPRESS = 4 };

/* One thing in a cart. */
typedef struct line {
  const char *name;
  unsigned grams : 20;
  int (*discount)(int);
} line_t;

static const line_t EMPTY = {.name = "no" "thing", .grams = 0};

/* Postage for all lines, in cents. */
int total(const line_t *lines, int count) {
  int sum = 0;
  for (int i = 0; i < MIN(count, MAX_LINES); i++)
    sum += fee(lines[i].grams);
#ifdef TRACE
  printf("%s\t%d%c", EMPTY.name, sum, '\n');
#endif
  return sum;
}
