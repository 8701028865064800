// Depth-first search over the moves. It skips those that change nothing, and leaves a branch that
// could not beat the best tile so far even by doubling its own in every move left.
#include <algorithm>
#include <array>
#include <iostream>

const int MOVES = @MOVES@;

using Board = std::array<int, 20 * 20>;
int size, best;

// Slides the line that starts at the cell `edge` towards that cell. Returns its largest tile.
int slide(const Board& from, Board& to, int edge, int step) {
    int next = edge, largest = 0;
    int mergeable = 0;  // The last tile placed, unless a merge made it.
    for (int along = 0; along < size; along++) {
        const int tile = from[edge + along * step];
        if (tile == 0) continue;
        if (tile == mergeable) {
            to[next - step] = 2 * tile;
            mergeable = 0;
        } else {
            to[next] = mergeable = tile;
            next += step;
        }
        largest = std::max(largest, to[next - step]);
    }
    return largest;
}

void search(const Board& board, int largest, int moves_left) {
    best = std::max(best, largest);
    for (const int step : {1, -1, size, -size}) {
        if (moves_left == 0 || (largest << moves_left) <= best) return;
        const int between_lines = step == 1 || step == -1 ? size : 1;
        const int first_edge = step > 0 ? 0 : -step * (size - 1);
        Board moved{};
        int made = 0;
        for (int line = 0; line < size; line++)
            made = std::max(made, slide(board, moved, first_edge + line * between_lines, step));
        if (moved != board) search(moved, made, moves_left - 1);
    }
}

int main() {
    Board board{};
    std::cin >> size;
    for (int cell = 0; cell < size * size; cell++) std::cin >> board[cell];
    search(board, *std::max_element(board.begin(), board.end()), MOVES);
    std::cout << best << '\n';
}
