// A 32-bit x86 program that needs no 32-bit C library. It makes one system call, and prints "ok" if
// that succeeds: narrow NUMBER [ARGUMENT...], where an argument is a number or a path.

static int call(int number, int first, int second, int third) {
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
    return number;
}

__attribute__((used)) static void run(char** stack) {
    int values[4] = {0};
    for (int i = 0; i < 4 && stack[2 + i]; i++) {
        char* word = stack[2 + i];
        if (*word > '9' || *word < '0') values[i] = (int)word;
        else while (*word) values[i] = values[i] * 10 + *word++ - '0';
    }
    int failed = call(values[0], values[1], values[2], values[3]) < 0;
    if (!failed) call(4, 1, (int)"ok\n", 3);
    call(1, failed, 0, 0);
}

__asm__(".globl _start\n_start: push %esp\ncall run");
