package io.headwater.broker;

import java.io.IOException;

/** The embedded broker's disk has too little room. The message is whole sentences, with the cure. */
public final class DiskFullException extends IOException {
    private static final long serialVersionUID = 1;

    DiskFullException(String message) {
        super(message);
    }
}
