// Breadth-first search over the cells of the two marbles.
#include <iostream>
#include <queue>
#include <string>

const std::size_t MOST_TILTS = @MOST_TILTS@;

struct Position {
    int red, blue;
    std::string way;
};

std::string tray;
int cols;
bool seen[10 * 10][10 * 10];

// Where a marble would stop if it were alone.
int roll(int cell, int step) {
    while (tray[cell] != 'O' && tray[cell + step] != '#') cell += step;
    return cell;
}

// Empty if there is none.
std::string shortest_way() {
    const int steps[] = {-cols, cols, -1, 1};
    std::queue<Position> waiting;
    waiting.push({int(tray.find('R')), int(tray.find('B')), ""});
    for (; !waiting.empty() && waiting.front().way.size() < MOST_TILTS; waiting.pop()) {
        const Position from = waiting.front();
        for (int direction = 0; direction < 4; direction++) {
            const int step = steps[direction];
            Position to = {roll(from.red, step), roll(from.blue, step), from.way + "UDLR"[direction]};
            if (tray[to.blue] == 'O') continue;
            if (tray[to.red] == 'O') return to.way;
            // The marble that started behind the other stops a cell short.
            if (to.red == to.blue) ((from.red < from.blue) == (step > 0) ? to.red : to.blue) -= step;
            bool& is_seen = seen[to.red][to.blue];
            if (!is_seen) waiting.push(to);
            is_seen = true;
        }
    }
    return "";
}

int main() {
    int rows;
    std::cin >> rows >> cols;
    for (std::string row; rows > 0 && std::cin >> row; rows--) tray += row;
    const std::string way = shortest_way();
    std::cout << @PRINTED@ << '\n';
}
