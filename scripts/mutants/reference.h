// The rules of both puzzles, written apart from tiltbench so that they can check it.
#include <stdlib.h>
#include <string.h>

// A marble board, with 10 cells to a row. The marbles are not among the cells.
typedef struct { int rows, cols, red, blue; char cell[100]; } Maze;
enum { DROPPED = 0 };  // Cell 0 is a wall, so no marble rests there.
static const int STEPS[4] = {-10, 10, -1, 1};
static const char LETTERS[] = "UDLR";

// Moves each marble one cell at a time, until neither can move.
static void tilt(const Maze *maze, int step, int marbles[2]) {
    for (int moved = 1; moved;) {
        moved = 0;
        for (int i = 0; i < 2; i++) {
            int next = marbles[i] + step;
            if (marbles[i] == DROPPED || maze->cell[next] == '#' || next == marbles[1 - i]) continue;
            marbles[i] = maze->cell[next] == 'O' ? DROPPED : next;
            moved = 1;
        }
    }
}

// The fewest tilts, with no limit, or -1. It also counts the states that it reached.
static inline int fewest_tilts(const Maze *maze, int *states) {
    static int seen[100][100], search, queue[10000][3];
    search++, *states = 1;
    queue[0][0] = maze->red, queue[0][1] = maze->blue, queue[0][2] = 0;
    seen[maze->red][maze->blue] = search;
    for (int head = 0; head < *states; head++)
        for (int way = 0; way < 4; way++) {
            int next[3] = {queue[head][0], queue[head][1], queue[head][2] + 1};
            tilt(maze, STEPS[way], next);
            if (next[1] == DROPPED || seen[next[0]][next[1]] == search) continue;
            if (next[0] == DROPPED) return next[2];
            seen[next[0]][next[1]] = search;
            memcpy(queue[(*states)++], next, sizeof next);
        }
    return -1;
}

// Whether the moves win on the board that the text holds.
static inline int moves_win(const char *text, const char *moves, int count) {
    Maze maze = {0};
    int marbles[2] = {0}, at = 0;
    for (text = strchr(text, '\n') + 1; *text; text++) {
        if (*text == '\n') { at = (at + 9) / 10 * 10; continue; }
        if (*text == 'R' || *text == 'B') marbles[*text == 'B'] = at;
        maze.cell[at++] = *text;
    }
    for (int i = 0; i < count; i++) {
        const char *letter = moves[i] ? strchr(LETTERS, moves[i]) : NULL;
        if (!letter) return 0;
        tilt(&maze, STEPS[letter - LETTERS], marbles);
    }
    return marbles[0] == DROPPED && marbles[1] != DROPPED;
}

// The larger of `best` and the largest tile that so many moves can make on a 2048 board.
static inline int largest_tile(int size, const int *tiles, int moves, int best) {
    long sum = 0, top = 0;
    for (int i = 0; i < size * size; i++) sum += tiles[i], top = tiles[i] > top ? tiles[i] : top;
    if (top > best) best = top;
    // A move at most doubles the largest tile, and no tile outgrows the sum.
    for (int way = 0; way < 4 && top << moves > best && sum >= 2L * best; way++) {
        int next[size * size], step = (way & 1 ? -1 : 1) * (way & 2 ? size : 1);
        memset(next, 0, sizeof next);
        for (int line = 0; line < size; line++) {
            int first = line * (way & 2 ? 1 : size) - (way & 1 ? (size - 1) * step : 0);
            int packed[21], count = 0;
            for (int i = 0; i < size; i++)
                if (tiles[first + i * step]) packed[count++] = tiles[first + i * step];
            packed[count] = 0;
            for (int i = 0, to = first; i < count; i++, to += step)
                next[to] = packed[i] == packed[i + 1] ? 2 * packed[i++] : packed[i];
        }
        if (memcmp(next, tiles, sizeof next)) best = largest_tile(size, next, moves - 1, best);
    }
    return best;
}
