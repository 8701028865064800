// Exits with 42 if standard input is one tray within the limits, to the byte, and else with 43.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

void require(bool holds, const char* rule) {
    if (holds) return;
    std::cerr << rule << '\n';
    std::exit(43);
}

int main() {
#ifdef _WIN32
    _setmode(0, _O_BINARY);  // Or CRLF would read as LF.
#endif
    const std::string text(std::istreambuf_iterator<char>(std::cin), {});
    std::istringstream words(text);
    int rows = 0, cols = 0;
    words >> rows >> cols;
    require(3 <= rows && rows <= 10 && 3 <= cols && cols <= 10, "each side must be from 3 to 10");

    // The tray is written out again, and must come out as it was given.
    std::string exact = std::to_string(rows) + ' ' + std::to_string(cols) + '\n';
    for (int row = 0; row < rows; row++) {
        std::string cells;
        require(words >> cells && int(cells.size()) == cols, "every row must be as long as stated");
        require(cells.find_first_not_of("#.ORB") == cells.npos, "a cell must be one of #.ORB");
        const bool is_inner = 0 < row && row < rows - 1;
        const std::string border = is_inner ? std::string{cells.front(), cells.back()} : cells;
        require(border.find_first_not_of('#') == border.npos, "the border must be all wall");
        exact += cells + '\n';
    }
    for (const char piece : {'O', 'R', 'B'})
        require(std::count(exact.begin(), exact.end(), piece) == 1, "there must be one O, R and B");
    require(text == exact, "there must be one tray, with plain numbers, a single space and LF");
    return 42;
}
