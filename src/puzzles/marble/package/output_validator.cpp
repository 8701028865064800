// Accepts any shortest way, by playing it.
// Called as `validator INPUT ANSWER FEEDBACK_DIR < output`; exits with 42 to accept and 43 to reject.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

std::string feedback_folder;

void require(bool holds, const std::string& otherwise) {
    if (holds) return;
    std::ofstream(feedback_folder + "/judgemessage.txt") << otherwise << '\n';
    std::exit(43);
}

// Moves the marbles a cell at a time, until neither can move. One that drops leaves the tray.
void tilt(std::string& tray, int step) {
    for (bool moved = true; moved;) {
        moved = false;
        for (const char marble : {'R', 'B'}) {
            const auto cell = tray.find(marble);
            if (cell == tray.npos) continue;
            char& ahead = tray[cell + step];
            if (ahead != '.' && ahead != 'O') continue;
            if (ahead == '.') ahead = marble;
            tray[cell] = '.';
            moved = true;
        }
    }
}

void play(std::string tray, int cols, const std::string& moves) {
    const std::string letters = "UDLR";
    const int steps[] = {-cols, cols, -1, 1};
    for (const char letter : moves) {
        require(letters.find(letter) != letters.npos, "a move is not one of U, D, L and R");
        tilt(tray, steps[letters.find(letter)]);
        require(tray.find('B') != tray.npos, "the blue marble drops");
    }
    require(tray.find('R') == tray.npos, "the red marble is still in the tray");
}

int main(int count, char** arguments) {
    if (count < 4) return EXIT_FAILURE;
    std::ifstream input(arguments[1]), answer(arguments[2]);
    feedback_folder = arguments[3];
    int rows = 0, cols = 0, fewest = 0;
    if (!(input >> rows >> cols) || !(answer >> fewest)) return EXIT_FAILURE;
    std::string tray;
    for (std::string row; input >> row;) tray += row;

    std::string number, moves, surplus;
    std::cin >> number;
    require(number == std::to_string(fewest), "the answer is " + std::to_string(fewest));
    if (fewest != -1) {
        std::cin >> moves;
        require(moves.size() == std::size_t(fewest), "there must be " + number + " moves");
        play(tray, cols, moves);
    }
    require(!(std::cin >> surplus), "the output goes on after the answer");
    return 42;
}
