// Exits with 42 if standard input is one board within the limits, to the byte, and else with 43.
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
    int size = 0;
    require(words >> size && 1 <= size && size <= 20, "the size must be from 1 to 20");

    // The board is written out again, and must come out as it was given.
    std::string exact = std::to_string(size) + '\n';
    bool has_tile = false;
    for (int cell = 1; cell <= size * size; cell++) {
        int tile = 0;
        require(bool(words >> tile), "every cell must be a number");
        const bool is_tile = 2 <= tile && tile <= 1024 && (tile & (tile - 1)) == 0;
        require(tile == 0 || is_tile, "a tile must be a power of two from 2 to 1024");
        has_tile |= is_tile;
        exact += std::to_string(tile) + (cell % size == 0 ? '\n' : ' ');
    }
    require(has_tile, "the board must have a tile");
    require(text == exact, "there must be one board, in plain numbers, with single spaces and LF");
    return 42;
}
