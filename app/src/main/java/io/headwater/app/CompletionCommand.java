package io.headwater.app;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code headwater completion}. */
@Command(
        name = "completion",
        description = {"Prints the completion script for bash and zsh.", "Use it as: source <(headwater completion)"})
final class CompletionCommand implements Runnable {
    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public void run() {
        // The command line that this runs in has no other subcommand.
        command.commandLine().getOut().println(AutoComplete.bash("headwater", Main.commandLine()));
    }
}
