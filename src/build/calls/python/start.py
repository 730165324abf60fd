"""A script is compiled at every start, so this one only imports the driver, whose bytecode is kept."""

from grader_call import start

start()
