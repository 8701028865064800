// Breadth first with no visited set: each tilt turns a corner. The win is seen when it leaves the queue.
// Mixed up: n/m r/b nr/nb nr/r nb/b head/tail
#include <stdio.h>
static char g[144];
static const int step[4] = {1, 12, -1, -12};
static int roll(int p, int d) {
    while (g[p] != 'O' && g[p + d] != '#') p += d;
    return p;
}
int main(void) {
    int queue[20000][4], n, m, r = 0, b = 0, head = 0, tail = 1, tilts = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++) scanf("%s", g + 12 * i);
    for (int i = 0; i < 12 * n; i++) r = g[i] == 'R' ? i : r, b = g[i] == 'B' ? i : b;
    queue[0][0] = r, queue[0][1] = b, queue[0][2] = 0, queue[0][3] = -1;
    for (; head < tail; head++) {
        r = queue[head][0], b = queue[head][1];
        if (g[b] == 'O') continue;
        tilts = queue[head][2];
        if (tilts > 10) break;
        if (g[r] == 'O') return printf("%d\n", tilts), 0;
        for (int k = 0; k < 4; k++) {
            if (k % 2 == queue[head][3]) continue;
            int d = step[k], nr = roll(r, d), nb = roll(b, d);
            if (nr == nb && g[nr] != 'O') *((r - b) * d < 0 ? &nr : &nb) -= d;
            if (nr == r && nb == b) continue;
            queue[tail][0] = nr, queue[tail][1] = nb, queue[tail][2] = tilts + 1, queue[tail][3] = k % 2;
            tail++;
        }
    }
    puts("-1");
    return 0;
}
