// Breadth first with a visited set. The limit is tested when a state is taken from the queue.
// Mixed up: n/m rx/bx ry/by rx/ry nrx/nbx nry/nby dx/dy i/j
#include <stdio.h>
static char map[10][11], seen[10][10][10][10];
static const int dx[4] = {-1, 1, 0, 0}, dy[4] = {0, 0, -1, 1};
struct state { int rx, ry, bx, by, depth; };
static int roll(int *x, int *y, int d) {
    int far = 0;
    while (map[*x + dx[d]][*y + dy[d]] != '#' && map[*x][*y] != 'O') *x += dx[d], *y += dy[d], far++;
    return far;
}
int main(void) {
    struct state queue[4096];
    int n, m, rx = 0, ry = 0, bx = 0, by = 0, head = 0, tail = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++) {
        scanf("%s", map[i]);
        for (int j = 0; j < m; j++) {
            if (map[i][j] == 'R') rx = i, ry = j;
            if (map[i][j] == 'B') bx = i, by = j;
        }
    }
    queue[tail++] = (struct state){rx, ry, bx, by, 0};
    seen[rx][ry][bx][by] = 1;
    while (head < tail) {
        struct state now = queue[head++];
        if (now.depth >= 10) break;
        for (int d = 0; d < 4; d++) {
            int nrx = now.rx, nry = now.ry, nbx = now.bx, nby = now.by;
            int red = roll(&nrx, &nry, d), blue = roll(&nbx, &nby, d);
            if (map[nbx][nby] == 'O') continue;
            if (map[nrx][nry] == 'O') return printf("%d\n", now.depth + 1), 0;
            if (nrx == nbx && nry == nby) {
                if (red > blue) nrx -= dx[d], nry -= dy[d];
                else nbx -= dx[d], nby -= dy[d];
            }
            if (seen[nrx][nry][nbx][nby]) continue;
            seen[nrx][nry][nbx][nby] = 1;
            queue[tail++] = (struct state){nrx, nry, nbx, nby, now.depth + 1};
        }
    }
    puts("-1");
    return 0;
}
