// Breadth first over a table of where each cell's marble stops, with packed keys and a ring for a queue.
// Mixed up: n/m red/blue r/b r/red b/blue x/y
#include <stdio.h>
static char map[10][11], stop[64][4];
static short distance[4096];
static int key(int red, int blue) { return red * 64 + blue; }
int main(void) {
    const int dx[4] = {0, 1, 0, -1}, dy[4] = {1, 0, -1, 0};
    int ring[512], n, m, red = 0, blue = 0, hole = 0, head = 0, tail = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++) scanf("%s", map[i]);
    for (int at = 0; at < 64; at++) {
        if (at / 8 >= n - 2 || at % 8 >= m - 2) continue;
        for (int d = 0; d < 4; d++) {
            int x = at / 8 + 1, y = at % 8 + 1;
            if (map[x][y] == 'R') red = at;
            if (map[x][y] == 'B') blue = at;
            if (map[x][y] == 'O') hole = at;
            while (map[x][y] != 'O' && map[x + dx[d]][y + dy[d]] != '#') x += dx[d], y += dy[d];
            stop[at][d] = (x - 1) * 8 + y - 1;
        }
    }
    ring[tail++] = key(red, blue);
    distance[key(red, blue)] = 1;
    while (head != tail) {
        red = ring[head] / 64, blue = ring[head] % 64;
        head = (head + 1) % 512;
        for (int d = 0; d < 4; d++) {
            int r = stop[red][d], b = stop[blue][d], back = dx[d] * 8 + dy[d];
            if (b == hole) continue;
            if (r == hole) return printf("%d\n", distance[key(red, blue)]), 0;
            if (r == b) *((red < blue) == (d < 2) ? &r : &b) -= back;
            if (distance[key(r, b)] > 0) continue;
            distance[key(r, b)] = distance[key(red, blue)] + 1;
            ring[tail] = key(r, b);
            tail = (tail + 1) % 512;
        }
    }
    puts("-1");
    return 0;
}
