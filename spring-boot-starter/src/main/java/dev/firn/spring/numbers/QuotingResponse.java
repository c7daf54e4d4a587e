package dev.firn.spring.numbers;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A servlet response whose JSON passes through {@link LargeNumbers}. The headers at the first write decide. A body whose length is
 * already known, or which is compressed or a download, is a finished document and not a mapper's output, and stays as it is.
 */
final class QuotingResponse extends HttpServletResponseWrapper {
    private static final Pattern EVENTS = Pattern.compile(LargeNumbers.IN_UTF_8 + "text/event-stream.*");

    private @Nullable Body body;

    QuotingResponse(HttpServletResponse response) {
        super(response);
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        if (body == null) {
            body = new Body(super.getOutputStream());
        }
        return body;
    }

    /** A length that is counted after the writing would lack the quotes. */
    @Override
    public void setContentLengthLong(long length) {
        if (body == null || body.rewriter == null) {
            super.setContentLengthLong(length);
        }
    }

    @Override
    public void setContentLength(int length) {
        setContentLengthLong(length);
    }

    @Override
    public void reset() {
        super.reset();
        body = null;
    }

    @Override
    public void resetBuffer() {
        super.resetBuffer();
        if (body != null) {
            body.begun = false;
            body.rewriter = null;
        }
    }

    private @Nullable UnaryOperator<byte[]> chooseRewriter() {
        String type = String.valueOf(getContentType());
        boolean isFinished = Stream.of("Content-Length", "Content-Encoding").anyMatch(this::containsHeader)
                || String.valueOf(getHeader("Content-Disposition")).startsWith("attachment");
        if (isFinished) {
            return null;
        }
        if (EVENTS.matcher(type).matches()) {
            return new EventData();
        }
        return LargeNumbers.applyTo(type) ? new LargeNumbers() : null;
    }

    private final class Body extends ServletOutputStream {
        private final ServletOutputStream out;
        private boolean begun;
        private @Nullable UnaryOperator<byte[]> rewriter;

        Body(ServletOutputStream out) {
            this.out = out;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!begun) {
                begun = true;
                rewriter = chooseRewriter();
            }
            if (rewriter == null) {
                out.write(bytes, offset, length);
            } else {
                out.write(rewriter.apply(Arrays.copyOfRange(bytes, offset, offset + length)));
            }
        }

        @Override
        public void write(int next) throws IOException {
            write(new byte[] {(byte) next}, 0, 1);
        }

        @Override
        public void flush() throws IOException {
            out.flush();
        }

        @Override
        public void close() throws IOException {
            out.close();
        }

        @Override
        public boolean isReady() {
            return out.isReady();
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            out.setWriteListener(listener);
        }
    }
}
