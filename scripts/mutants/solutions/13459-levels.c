// Level by level, with the marbles moved one cell at a time, the one in front first.
// Mixed up: n/m red/blue first/second size/filled
#include <stdio.h>
static char cell[100], seen[10000];
static int n, m;
static int slide(int at, int step, int other) {
    while (cell[at + step] != '#' && at + step != other) {
        at += step;
        if (cell[at] == 'O') return 0;
    }
    return at;
}
int main(void) {
    int level[2][500], size = 1, red = 0, blue = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n * m; i++) {
        scanf(" %c", &cell[i]);
        if (cell[i] == 'R') red = i;
        if (cell[i] == 'B') blue = i;
    }
    const int steps[4] = {-m, 1, m, -1};
    level[0][0] = red * 100 + blue;
    for (int tilt = 0; tilt < 10 && size > 0; tilt++) {
        int filled = 0;
        for (int i = 0; i < size; i++) {
            for (int d = 0; d < 4; d++) {
                red = level[tilt % 2][i] / 100, blue = level[tilt % 2][i] % 100;
                int ahead = steps[d] > 0 ? red > blue : red < blue;
                int *first = ahead ? &red : &blue, *second = ahead ? &blue : &red;
                *first = slide(*first, steps[d], *second);
                *second = slide(*second, steps[d], *first);
                if (blue == 0) continue;
                if (red == 0) return puts("1"), 0;
                if (seen[red * 100 + blue]) continue;
                seen[red * 100 + blue] = 1;
                level[1 - tilt % 2][filled++] = red * 100 + blue;
            }
        }
        size = filled;
    }
    puts("0");
    return 0;
}
