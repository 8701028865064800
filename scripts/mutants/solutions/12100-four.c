// A loop of its own for each direction, which moves the tiles in place towards a cursor.
// Mixed up: i/j j/at
#include <stdio.h>
struct board { int a[20][20]; };
static int n, best;
static int put(int *to, int *beside, int *from) {
    int tile = *from;
    *from = 0;
    if (*to == 0) return *to = tile, 0;
    if (*to == tile) return *to += tile, 1;
    return *beside = tile, 1;
}
static void move(int a[20][20], int d) {
    for (int i = 0; i < n; i++) {
        int at = d % 2 == 0 ? 0 : n - 1;
        if (d == 0) for (int j = 1; j < n; j++) if (a[i][j]) at += put(&a[i][at], &a[i][at + 1], &a[i][j]);
        if (d == 1) for (int j = n - 2; j >= 0; j--) if (a[i][j]) at -= put(&a[i][at], &a[i][at - 1], &a[i][j]);
        if (d == 2) for (int j = 1; j < n; j++) if (a[j][i]) at += put(&a[at][i], &a[at + 1][i], &a[j][i]);
        if (d == 3) for (int j = n - 2; j >= 0; j--) if (a[j][i]) at -= put(&a[at][i], &a[at - 1][i], &a[j][i]);
    }
}
static void search(const struct board *board, int left) {
    int top = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) top = board->a[i][j] > top ? board->a[i][j] : top;
    if (top > best) best = top;
    if (left <= 0 || top << left <= best) return;
    for (int d = 0; d < 4; d++) {
        struct board next;
        __builtin_memcpy(&next, board, n * sizeof next.a[0]);
        move(next.a, d);
        search(&next, left - 1);
    }
}
int main(void) {
    struct board board = {0};
    scanf("%d", &n);
    for (int i = 0; i < n * n; i++) scanf("%d", &board.a[i / n][i % n]);
    search(&board, 5);
    printf("%d\n", best);
    return 0;
}
