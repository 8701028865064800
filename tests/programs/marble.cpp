// A solution of 13460. The tests make it wrong by rewriting a line.
#include <cstdio>
#include <queue>
#include <tuple>

const int LIMIT = 10;
char grid[10][11];
bool seen[100][100];

int roll(int at, int step, int& distance) {
    auto cell = [](int at) { return grid[at / 10][at % 10]; };
    for (distance = 0; cell(at) != 'O' && cell(at + step) != '#'; distance++) at += step;
    return cell(at) == 'O' ? -1 : at;
}

int main() {
    int rows, cols, start[2] = {};
    scanf("%d %d", &rows, &cols);
    for (int row = 0; row < rows; row++) {
        scanf("%s", grid[row]);
        for (int col = 0; col < cols; col++)
            if (grid[row][col] == 'R' || grid[row][col] == 'B') start[grid[row][col] == 'B'] = row * 10 + col;
    }
    std::queue<std::tuple<int, int, int>> waiting;
    waiting.emplace(start[0], start[1], 1);
    for (; !waiting.empty(); waiting.pop()) {
        int from_red, from_blue, tilt;
        std::tie(from_red, from_blue, tilt) = waiting.front();
        if (tilt > LIMIT) break;
        for (int step : {-10, 10, -1, 1}) {
            int red_rolled, blue_rolled;
            int red = roll(from_red, step, red_rolled), blue = roll(from_blue, step, blue_rolled);
            if (blue < 0) continue;
            if (red < 0) return printf("%d\n", tilt), 0;
            if (red == blue) (red_rolled > blue_rolled ? red : blue) -= step;
            if (!seen[red][blue]) seen[red][blue] = true, waiting.emplace(red, blue, tilt + 1);
        }
    }
    puts("-1");
}
