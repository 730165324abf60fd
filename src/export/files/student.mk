# Builds your work by itself, for you to try and to debug. The grader does not use this file.
#
#   make        builds .build/program, with the information that a debugger needs
#   make run    builds it and runs it, reading what you type
#
# WORK is the file that has @ENTRY@. The other .@ENDING@ files here are built with it.
WORK = $(firstword $(wildcard @STARTER@ *.@ENDING@))
FLAGS = @FLAGS@
OTHERS = $(filter-out $(WORK),$(wildcard *.@ENDING@))

.PHONY: program run
program:
	mkdir -p .build
	@COMPILER@ $(FLAGS) @JOINED@ -c -o .build/work.o
	@COMPILER@ $(FLAGS) .build/work.o $(OTHERS) @LINKED@ -o .build/program

run: program
	.build/program
