/* A solution of 13460 that is both C and C++. The tests give it habits by rewriting a line. */
#include <stdio.h>
#include <string.h>

static char text[200];
static const char *cells;
static int width, tilts[200][200], queue[40000][2];

static int roll(int at, int step) {
    while (cells[at] != 'O' && cells[at + step] != '#') at += step;
    return at;
}

static int solve(const char *input) {
    int first = 0, end = 1, way;
    cells = strchr(input, '#');
    width = strchr(cells, '\n') - cells + 1;
    queue[0][0] = strchr(cells, 'R') - cells;
    queue[0][1] = strchr(cells, 'B') - cells;
    for (; first < end; first++)
        for (way = 0; way < 4; way++) {
            const int step = (way & 1 ? 1 : -1) * (way & 2 ? 1 : width);
            const int *from = queue[first], tilt = tilts[from[0]][from[1]] + 1;
            int red = roll(from[0], step), blue = roll(from[1], step);
            if (tilt > 10 || cells[blue] == 'O') continue;
            if (cells[red] == 'O') return tilt;
            if (red == blue) *((from[0] - from[1]) * step < 0 ? &red : &blue) -= step;
            if (tilts[red][blue] || (red == queue[0][0] && blue == queue[0][1])) continue;
            tilts[red][blue] = tilt;
            queue[end][0] = red;
            queue[end++][1] = blue;
        }
    return -1;
}

int main(void) {
    if (!fread(text, 1, sizeof text - 1, stdin)) return 1;
    printf("%d\n", solve(text));
    return 0;
}
