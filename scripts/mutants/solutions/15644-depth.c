// Depth first, keeping for each state the fewest tilts in which it was reached.
// Mixed up: n/m r/b nr/nb nr/r nb/b best/depth fr/fb
#include <stdio.h>
#include <string.h>
static char g[110], path[12], kept[12], reached[110][110];
static const int step[4] = {-1, 1, -11, 11};
static int best = 11;
static void search(int r, int b, int depth) {
    if (depth >= best) return;
    if (reached[r][b] && reached[r][b] <= depth) return;
    reached[r][b] = depth;
    for (int d = 0; d < 4; d++) {
        int nr = r, nb = b, fr = 0, fb = 0;
        while (g[nr] != 'O' && g[nr + step[d]] != '#') nr += step[d], fr++;
        while (g[nb] != 'O' && g[nb + step[d]] != '#') nb += step[d], fb++;
        if (g[nb] == 'O') continue;
        path[depth - 1] = "LRUD"[d];
        if (g[nr] == 'O') {
            best = depth;
            memcpy(kept, path, depth);
            kept[best] = 0;
            return;
        }
        if (nr == nb && fr > fb) nr -= step[d];
        if (nr == nb && fr < fb) nb -= step[d];
        search(nr, nb, depth + 1);
    }
}
int main(void) {
    int n, m, r = 0, b = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++) scanf("%s", g + 11 * i);
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++) r += g[11 * i + j] == 'R' ? 11 * i + j : 0, b += g[11 * i + j] == 'B' ? 11 * i + j : 0;
    search(r, b, 1);
    if (best > 10) return puts("-1"), 0;
    printf("%d\n%s\n", best, kept);
    return 0;
}
