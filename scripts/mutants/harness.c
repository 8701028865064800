// harness PROBLEM LIBRARY BOARDS MILLISECONDS: runs a solution's `main` on each board.
// It prints "right", or else "wrong", "crash" or "slow", and then the first such board.
// A process for each board would take most of the time, so it restores the solution's globals instead.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "reference.h"

static const char *volatile board = "";
static char *globals;
static size_t globals_size;

static void finish(const char *outcome) {
    _exit(write(1, outcome, strlen(outcome)) < 0 || write(1, board, strlen(board)) < 0);
}

// The timer ticks four times within the limit, which saves a system call for each board.
// All the boards together get 16 times the limit.
static void on_signal(int number) {
    static const char *watched;
    static int ticks, all_ticks;
    if (number != SIGPROF) finish("crash\n");
    ticks = watched == board ? ticks + 1 : 0, watched = board;
    if (ticks == 4 || ++all_ticks == 64) finish("slow\n");
}

static int find_globals(struct dl_phdr_info *library, size_t size, void *name) {
    (void)size;
    for (int i = 0; !strcmp(library->dlpi_name, name) && i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &library->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            globals = (char *)library->dlpi_addr + part->p_vaddr, globals_size = part->p_memsz;
    }
    return 0;
}

static int is_right(int problem, const char *answer, const char *output) {
    size_t length = strlen(answer);
    if (strncmp(output, answer, length)) return 0;
    output += length;
    if (problem == 15644 && atoi(answer) > 0) {
        if (*output++ != '\n' || !moves_win(board, output, atoi(answer))) return 0;
        output += atoi(answer);
    }
    return !output[strspn(output, " \n")];
}

int main(int count, char **words) {
    void *library = count == 5 ? dlopen(words[2], RTLD_NOW) : NULL;
    if (!library) return 2;
    int (*solve)(void) = (int (*)(void))dlsym(library, "main");
    dl_iterate_phdr(find_globals, words[2]);
    char *fresh = memcpy(malloc(globals_size), globals, globals_size);
    int file = open(words[3], O_RDONLY);
    size_t size = lseek(file, 0, SEEK_END);
    const char *next = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0), *end = next + size;

    sigaltstack(&(stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, NULL);
    int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    struct timeval tick = {0, atoi(words[4]) * 250};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);

    while (next < end) {
        char output[256] = {0};
        const char *answer = next + strlen(next) + 1;
        board = next, next = answer + strlen(answer) + 1;
        memcpy(globals, fresh, globals_size);
        stdin = fmemopen((char *)board, strlen(board), "r"), stdout = fmemopen(output, sizeof output - 1, "w");
        if (solve()) finish("crash\n");
        fclose(stdin), fclose(stdout);
        if (!is_right(atoi(words[1]), answer, output)) finish("wrong\n");
    }
    board = "";
    finish("right\n");
}
