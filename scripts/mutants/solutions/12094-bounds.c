// Depth first on a flat board, cut by the largest tile, by the sum of the tiles and by idle moves.
// Mixed up: top/best line/k left/n
#include <stdio.h>
static int n, best, boards[11][400];
static void search(int left, int top) {
    const int *from = boards[left];
    int sum = 0;
    if (top > best) best = top;
    for (int i = 0; i < n * n; i++) sum += from[i] << left > best ? from[i] : 0;
    if (left == 0 || sum < 2 * best) return;
    for (int d = 0; d < 4; d++) {
        int *to = boards[left - 1], changed = 0, made = top;
        int along = d < 2 ? 1 : n, across = d < 2 ? n : 1, step = d % 2 ? -along : along;
        for (int line = 0; line < n; line++) {
            int start = line * across + (d % 2 ? (n - 1) * along : 0), at = start, held = 0;
            for (int k = 0; k < n; k++) to[start + k * step] = 0;
            for (int k = 0; k < n; k++) {
                int tile = from[start + k * step];
                if (!tile) continue;
                if (tile == held) to[at - step] = tile += held, held = 0;
                else to[at] = held = tile, at += step;
                if (at - step != start + k * step) changed = 1;
                if (tile > made) made = tile;
            }
        }
        if (changed && made << (left - 1) > best) search(left - 1, made);
    }
}
int main(void) {
    int top = 0;
    scanf("%d", &n);
    for (int i = 0; i < n * n; i++) {
        scanf("%d", &boards[10][i]);
        if (boards[10][i] > top) top = boards[10][i];
    }
    search(10, top);
    printf("%d\n", best);
    return 0;
}
