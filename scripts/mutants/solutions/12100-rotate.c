// One slide, to the left, and a board that is rotated between the moves.
// Mixed up: i/j next/board count/n
#include <stdio.h>
#include <string.h>
static int n, best;
static void rotate(int board[20][20]) {
    int next[20][20];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) next[i][j] = board[n - 1 - j][i];
    for (int i = 0; i < n; i++) memcpy(board[i], next[i], n * sizeof(int));
}
static void search(int board[20][20], int depth) {
    if (depth == 5) return;
    for (int turn = 0; turn < 4; turn++) {
        int next[20][20], moved = 0;
        for (int i = 0; i < n; i++) {
            int count = 0, open = 0;
            for (int j = 0; j < n; j++) {
                if (board[i][j] == 0) continue;
                if (open && next[i][count - 1] == board[i][j]) next[i][count - 1] *= 2, open = 0;
                else next[i][count++] = board[i][j], open = 1;
                if (count - 1 != j) moved = 1;
                if (next[i][count - 1] > best) best = next[i][count - 1];
            }
            while (count < n) next[i][count++] = 0;
        }
        if (moved) search(next, depth + 1);
        rotate(board);
    }
}
int main(void) {
    int board[20][20];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) scanf("%d", &board[i][j]);
    search(board, 0);
    printf("%d\n", best);
    return 0;
}
