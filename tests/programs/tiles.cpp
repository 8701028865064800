// A solution of 12100, or with DEPTH 10 of 12094. The tests make it wrong by rewriting a line.
#include <algorithm>
#include <cstdio>

const int DEPTH = 5;
struct Board { int cell[20][20]; };
int n, best;

template <class Cells> auto& at(Cells& of, int way, int line, int step) {
    if (way & 1) step = n - 1 - step;
    return way & 2 ? of.cell[line][step] : of.cell[step][line];
}

void search(const Board& board, int top, int left) {
    best = std::max(best, top);
    for (int way = 0; way < 4 && (top << left) > best && left > 0; way++) {
        Board next = {};
        int next_top = top;
        bool changed = false;
        for (int line = 0; line < n; line++)
            for (int step = 0, placed = 0, open = 0; step < n; step++) {
                const int tile = at(board, way, line, step);
                if (!tile) continue;
                if (tile == open) next_top = std::max(next_top, at(next, way, line, placed - 1) *= 2), open = 0;
                else at(next, way, line, placed++) = open = tile;
                changed |= placed - 1 != step;
            }
        if (changed) search(next, next_top, left - 1);
    }
}

int main() {
    Board board = {};
    int top = 0;
    scanf("%d", &n);
    for (int row = 0; row < n; row++)
        for (int col = 0; col < n; col++) scanf("%d", &board.cell[row][col]), top = std::max(top, board.cell[row][col]);
    search(board, top, DEPTH);
    printf("%d\n", best);
}
